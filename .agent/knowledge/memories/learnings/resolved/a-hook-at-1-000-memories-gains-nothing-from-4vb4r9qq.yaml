resolved: 2027-01-01
superseded_by: mem-x9vcdbw8
