--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: navkg; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA navkg;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: notes; Type: TABLE; Schema: navkg; Owner: -
--

CREATE TABLE navkg.notes (
    project text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    type text,
    agent text NOT NULL,
    path text,
    digest text NOT NULL,
    words tsvector NOT NULL,
    note text NOT NULL,
    fields text NOT NULL,
    body text NOT NULL
);
ALTER TABLE ONLY navkg.notes ALTER COLUMN words SET STORAGE MAIN;


--
-- Name: projects; Type: TABLE; Schema: navkg; Owner: -
--

CREATE TABLE navkg.projects (
    project text NOT NULL COLLATE pg_catalog."C",
    commit text NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    lineage text[] NOT NULL,
    pushed_at timestamp with time zone NOT NULL,
    memories integer NOT NULL,
    documents integer NOT NULL
);


--
-- Name: terms; Type: TABLE; Schema: navkg; Owner: -
--

CREATE TABLE navkg.terms (
    project text NOT NULL COLLATE pg_catalog."C",
    term text NOT NULL COLLATE pg_catalog."C",
    memories integer NOT NULL,
    documents integer NOT NULL
)
WITH (fillfactor='80');


--
-- Name: version; Type: TABLE; Schema: navkg; Owner: -
--

CREATE TABLE navkg.version (
    version integer NOT NULL
);


--
-- Data for Name: notes; Type: TABLE DATA; Schema: navkg; Owner: -
--

INSERT INTO navkg.notes VALUES ('greenhouse', 'README', 'system', NULL, '', 'README.md', 'e97b10c0d366c511c2029b04', '''^greenhous'':1A ''a'':1C ''and'':1C ''control'':1C ''glasshous'':1C ''greenhous'':1A ''irrig'':1B ''of'':1C ''readm'':1B ''the'':1C ''vent'':1C ''water'':1C', '{"concepts": ["irrigation"], "fields": {}, "id": "README", "kind": "system", "neighbours": [], "path": "README.md", "summary": "Greenhouse"}', 'greenhous
readm irrig readm
greenhous control vent water glasshous the and of a', '# Greenhouse

Controls the vents and the watering of a glasshouse.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'SOP-423gv9', 'sop', NULL, '', '.agent/sops/descale-the-nozzles-423gv9.md', '7dc26e9cf08866b50e321d3d', '''1'':1C ''423gv9'':1B ''^descal'':1A ''^nozzl'':1A ''^the'':1A ''descal'':1A ''how'':1C ''it'':1C ''nozzl'':1A ''sop'':1B ''step'':1C ''tell'':1C ''that'':1C ''the'':1A ''to'':1C ''use'':1C ''when'':1C ''work'':1C', '{"concepts": [], "created": "2026-12-25", "fields": {}, "id": "SOP-423gv9", "kind": "sop", "neighbours": [], "path": ".agent/sops/descale-the-nozzles-423gv9.md", "summary": "Descale the nozzles"}', 'descal nozzl the
sop 423gv9 descal nozzl 423gv9 the
descal nozzl use step 1 tell work the when to it how that', '# Descale the nozzles

## When to use it

## Steps

1.

## How to tell that it worked');
INSERT INTO navkg.notes VALUES ('greenhouse', 'SYS-gmzw8t', 'system', NULL, '', '.agent/system/controller-layout-gmzw8t.md', '4445f95af613d11e46d3942b', '''^control'':1A ''^layout'':1A ''control'':1A ''gmzw8t'':1B ''is'':1C ''it'':1C ''layout'':1A ''part'':1C ''purpos'':1C ''sys'':1B ''this'':1C ''way'':1C ''why'':1C', '{"concepts": [], "created": "2026-12-25", "fields": {}, "id": "SYS-gmzw8t", "kind": "system", "neighbours": [], "path": ".agent/system/controller-layout-gmzw8t.md", "summary": "Controller layout"}', 'control layout
sys gmzw8t control layout gmzw8t
control layout purpos part way why it is this', '# Controller layout

## Purpose

## Parts

## Why it is this way');
INSERT INTO navkg.notes VALUES ('greenhouse', 'TASK-5scjxb', 'task', NULL, '', '.agent/tasks/TASK-5scjxb-mount-the-weather-mast.md', '702a7a9bfd2efcb68a32f39b', '''12'':1C ''2026'':1C ''25'':1C ''5scjxb'':1B ''^mast'':1A ''^mount'':1A ''^the'':1A ''^weather'':1A ''accept'':1C ''choos'':1C ''criteria'':1C ''decis'':1C ''goal'':1C ''mast'':1A ''mount'':1A ''option'':1C ''reason'':1C ''task'':1B ''technic'':1C ''the'':1A ''weather'':1A', '{"concepts": [], "created": "2026-12-25", "fields": {"completed_at": "2026-12-25"}, "id": "TASK-5scjxb", "kind": "task", "neighbours": [["mem-g2nsmkgz", "learned-from", "in"]], "path": ".agent/tasks/TASK-5scjxb-mount-the-weather-mast.md", "status": "done", "summary": "Mount the weather mast"}', 'mount weather mast the
task 5scjxb task 5scjxb mount weather mast the
2026 12 25 mount weather mast goal accept criteria technic decis decis option choos reason the', '# Mount the weather mast

## Goal

## Acceptance criteria

- [ ]

## Technical Decisions

| Decision | Options | Chosen | Reasoning |
|---|---|---|---|');
INSERT INTO navkg.notes VALUES ('greenhouse', 'TASK-6kr46n', 'task', NULL, '', '.agent/tasks/TASK-6kr46n-water-each-bed-by-its-moisture.md', 'e34d828483c2ed72909a4b44', '''01'':1C ''06'':1C ''2999'':1C ''6kr46n'':1B ''7'':1C ''^bed'':1A ''^by'':1A ''^each'':1A ''^its'':1A ''^moistur'':1A ''^water'':1A ''accept'':1C ''bed'':1A ''by'':1A ''choos'':1C ''criteria'':1C ''decis'':1C ''each'':1A ''goal'':1C ''its'':1A ''moistur'':1A ''option'':1C ''reason'':1C ''task'':1B ''technic'':1C ''water'':1A', '{"concepts": [], "created": "2026-12-25", "fields": {"complexity": "7", "expires_at": "2999-01-01", "retention_until": "2999-06-01"}, "id": "TASK-6kr46n", "kind": "task", "neighbours": [["mem-001", "learned-from", "in"], ["mem-8vhxj68r", "learned-from", "in"], ["mem-z2gd2bgt", "learned-from", "in"], ["turn-n3wbqqx4", "turn-of", "in"], ["turn-zwbwgb56", "turn-of", "in"]], "path": ".agent/tasks/TASK-6kr46n-water-each-bed-by-its-moisture.md", "status": "in_progress", "summary": "Water each bed by its moisture"}', 'water bed moistur each by its
task 6kr46n task 6kr46n water bed moistur each by its
7 2999 01 01 2999 06 01 water bed moistur goal accept criteria technic decis decis option choos reason each by its', '# Water each bed by its moisture

## Goal

## Acceptance criteria

- [ ]

## Technical Decisions

| Decision | Options | Chosen | Reasoning |
|---|---|---|---|');
INSERT INTO navkg.notes VALUES ('greenhouse', 'climate', 'concept', NULL, '', '.agent/knowledge/concepts/climate.md', '8385fa1c617ec395e50bdfca', '''^climat'':1A ''climat'':1A', '{"fields": {}, "id": "climate", "kind": "concept", "neighbours": [], "path": ".agent/knowledge/concepts/climate.md", "summary": "climate"}', 'climat
climat climat
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'docs/guides/wiring', 'system', NULL, '', 'docs/guides/wiring.md', '3f278c0ed74d0e29e5c42253', '''^board'':1A ''^relay'':1A ''^the'':1A ''^wire'':1A ''a'':1C ''board'':1A ''diod'':1C ''doc'':1B ''each'':1C ''flyback'':1C ''guid'':1B ''need'':1C ''relay'':1A ''solenoid'':1C ''the'':1A ''wire'':1A', '{"concepts": [], "fields": {}, "id": "docs/guides/wiring", "kind": "system", "neighbours": [], "path": "docs/guides/wiring.md", "summary": "Wiring the relay board"}', 'wire relay board the
doc guid wire wire
wire relay board solenoid need flyback diod the each a', '# Wiring the relay board

Each solenoid needs a flyback diode.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'irrigation', 'concept', NULL, '', '.agent/knowledge/concepts/irrigation.md', 'abdf3a2e4a76729e9a79849a', '''^bed'':1A ''^get'':1A ''^the'':1A ''^to'':1A ''^water'':1A ''bed'':1A ''get'':1A ''irrig'':1B ''the'':1A ''to'':1A ''water'':1A', '{"aliases": ["watering"], "fields": {"description": "Getting water to the beds", "name": "irrigation"}, "id": "irrigation", "kind": "concept", "neighbours": [], "path": ".agent/knowledge/concepts/irrigation.md", "summary": "Getting water to the beds"}', 'get water bed to the
irrig water irrig
irrig get water bed to the', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-001', 'memory', 'pattern', '', NULL, '697b0052cd9b311e91b75419', '''001'':1B ''^compost'':1A ''^feed'':1A ''^the'':1A ''^week'':1A ''^worm'':1A ''climat'':1B ''compost'':1A ''east'':1C ''feed'':1A ''mem'':1B ''the'':1A ''week'':1A ''worm'':1A', '{"broken_link": false, "concepts": ["climate"], "confidence": 0.85, "created": "2026-01-10", "fields": {"bin": "east"}, "id": "mem-001", "kind": "memory", "neighbours": [["TASK-6kr46n", "learned-from", "out"]], "summary": "Feed the compost worms weekly", "type": "pattern"}', 'feed compost worm week the
mem 001 climat
east', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-236zrkrp', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/the-timetable-ignores-daylight-saving-236zrkrp.md', '669ca64132cc3693195d55b0', '''236zrkrp'':1B ''^daylight'':1A ''^ignor'':1A ''^save'':1A ''^the'':1A ''^timet'':1A ''daylight'':1A ''ignor'':1A ''java'':1B ''jvm'':1B ''mem'':1B ''next'':1B ''save'':1A ''schedul'':1B ''the'':1A ''timet'':1A', '{"anchors": [{"fingerprint": "4c82329d9959", "path": "jvm/Schedule.java", "symbol": "Schedule.next"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-236zrkrp", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/pitfalls/the-timetable-ignores-daylight-saving-236zrkrp.md", "summary": "The timetable ignores daylight saving", "type": "pitfall"}', 'timet ignor daylight save the
mem 236zrkrp jvm schedul java schedul next
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-2f2kz9jn', 'memory', 'decision', '', '.agent/knowledge/memories/decisions/resolved/keep-the-readings-ledger-in-csv-2f2kz9jn.md', '7832eee12e084ad1f039606a', '''2f2kz9jn'':1B ''^csv'':1A ''^in'':1A ''^keep'':1A ''^ledger'':1A ''^read'':1A ''^the'':1A ''climat'':1B ''csv'':1A ''in'':1A ''keep'':1A ''ledger'':1A ''mem'':1B ''read'':1A ''the'':1A', '{"concepts": ["climate"], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-2f2kz9jn", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-hjvr67wn", "supersedes", "in"]], "path": ".agent/knowledge/memories/decisions/resolved/keep-the-readings-ledger-in-csv-2f2kz9jn.md", "resolved": true, "resolved_date": "2026-12-25", "status": "superseded", "summary": "Keep the readings ledger in CSV", "superseded_by": "mem-hjvr67wn", "type": "decision"}', 'keep read ledger csv the in
mem 2f2kz9jn climat
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-3bbpq98p', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/five-seconds-clears-the-grit-3bbpq98p.md', 'e1534b726130c16675667fba', '''3bbpq98p'':1B ''^clear'':1A ''^five'':1A ''^grit'':1A ''^second'':1A ''^the'':1A ''clear'':1A ''five'':1A ''flush'':1B ''grit'':1A ''mem'':1B ''py'':1B ''second'':1A ''src'':1B ''the'':1A ''valv'':1B', '{"anchors": [{"fingerprint": "5fd875ba4442", "path": "src/valve.py", "symbol": "flush"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-3bbpq98p", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-rdmx4fqk", "relates-to", "in"]], "path": ".agent/knowledge/memories/pitfalls/five-seconds-clears-the-grit-3bbpq98p.md", "summary": "Five seconds clears the grit", "type": "pitfall"}', 'five second clear grit the
mem 3bbpq98p src valv py flush
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-79d9t6q2', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/flash-firmware-over-the-cable-only-79d9t6q2.md', '245bc8caccfd03da849bcae3', '''79d9t6q2'':1B ''^cabl'':1A ''^firmwar'':1A ''^flash'':1A ''^only'':1A ''^over'':1A ''^the'':1A ''cabl'':1A ''firmwar'':1A ''flash'':1A ''mem'':1B ''only'':1A ''over'':1A ''the'':1A', '{"anchors": [{"fingerprint": null, "path": "firmware", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-79d9t6q2", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/patterns/flash-firmware-over-the-cable-only-79d9t6q2.md", "summary": "Flash firmware over the cable only", "type": "pattern"}', 'flash firmwar over cabl the only
mem 79d9t6q2 firmwar
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-7ffs6gzx', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/the-converters-lowest-two-bits-are-noise-7ffs6gzx.md', '132db30eb38818e0ad77f25f', '''7ffs6gzx'':1B ''^are'':1A ''^bit'':1A ''^convert'':1A ''^lowest'':1A ''^nois'':1A ''^the'':1A ''^two'':1A ''are'':1A ''bit'':1A ''convert'':1A ''go'':1B ''lowest'':1A ''mem'':1B ''nois'':1A ''probe'':1B ''read'':1B ''the'':1A ''two'':1A', '{"anchors": [{"fingerprint": "a909f9fc76ce", "path": "probe/probe.go", "symbol": "Probe.Read"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-7ffs6gzx", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/learnings/the-converters-lowest-two-bits-are-noise-7ffs6gzx.md", "summary": "The converter''s lowest two bits are noise", "type": "learning"}', 'convert lowest two bit nois the are
mem 7ffs6gzx probe probe go probe read
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-7g2b8qm9', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/units-write-volumes-in-whole-millilitres-7g2b8qm9.md', '468a04a8fa9c0db581b09ce5', '''7d05e763'':1C ''7g2b8qm9'':1B ''8b88adc510e6'':1C ''^in'':1A ''^millilitr'':1A ''^unit'':1A ''^volum'':1A ''^whole'':1A ''^write'':1A ''claud'':1C ''e3b0'':1B ''e3b0c4'':1C ''in'':1A ''md'':1C ''mem'':1B ''millilitr'':1A ''unit'':1A ''volum'':1A ''whole'':1A ''write'':1A', '{"confidence": 0.8, "created": "2026-12-25", "fields": {"section": "Units", "source": "CLAUDE.md", "source_digest": "8b88adc510e6-7d05e763-e3b0c4-e3b0-e3b0-e3b0-e3b0-e3b0-e3b0"}, "id": "mem-7g2b8qm9", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/patterns/units-write-volumes-in-whole-millilitres-7g2b8qm9.md", "summary": "Units: Write volumes in whole millilitres", "type": "pattern"}', 'unit write volum whole millilitr in
mem 7g2b8qm9
claud md unit 8b88adc510e6 7d05e763 e3b0c4 e3b0 e3b0 e3b0 e3b0 e3b0 e3b0', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-8vhxj68r', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/clay-holds-moisture-for-days-8vhxj68r.md', 'fc86a215eba1819932135786', '''8vhxj68r'':1B ''^clay'':1A ''^day'':1A ''^for'':1A ''^hold'':1A ''^moistur'':1A ''clay'':1A ''day'':1A ''for'':1A ''hold'':1A ''mem'':1B ''moistur'':1A', '{"confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-8vhxj68r", "kind": "memory", "last_validated": "2026-12-25", "links": [{"aspect": null, "to": "TASK-6kr46n", "type": "learned-from", "weight": 1.0}], "neighbours": [["TASK-6kr46n", "learned-from", "out"]], "path": ".agent/knowledge/memories/learnings/clay-holds-moisture-for-days-8vhxj68r.md", "summary": "Clay holds moisture for days", "type": "learning"}', 'clay hold moistur day for
mem 8vhxj68r
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-9b2pqhjp', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/resolved/the-roof-vent-sticks-in-frost-9b2pqhjp.md', '1cd2c78ecdf85e57da0472e0', '''9b2pqhjp'':1B ''^frost'':1A ''^in'':1A ''^roof'':1A ''^stick'':1A ''^the'':1A ''^vent'':1A ''climat'':1B ''frost'':1A ''in'':1A ''mem'':1B ''roof'':1A ''stick'':1A ''the'':1A ''vent'':1A', '{"concepts": ["climate"], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-9b2pqhjp", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/pitfalls/resolved/the-roof-vent-sticks-in-frost-9b2pqhjp.md", "resolved": true, "resolved_date": "2026-12-25", "resolved_reason": "The hinge was replaced", "summary": "The roof vent sticks in frost", "type": "pitfall"}', 'roof vent stick frost the in
mem 9b2pqhjp climat
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-9g9mvv5k', 'memory', 'constraint', '', '.agent/knowledge/memories/constraints/leave-the-mains-tap-shut-on-any-exception-9g9mvv5k.md', '09ba5dd59019d45e9435c37b', '''9g9mvv5k'':1B ''^any'':1A ''^except'':1A ''^leav'':1A ''^main'':1A ''^on'':1A ''^shut'':1A ''^tap'':1A ''^the'':1A ''any'':1A ''except'':1A ''leav'':1A ''main'':1A ''mem'':1B ''on'':1A ''py'':1B ''shut'':1A ''src'':1B ''tap'':1A ''the'':1A ''valv'':1B', '{"anchors": [{"fingerprint": "7f846f0c3532", "path": "src/valve.py", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-9g9mvv5k", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/constraints/leave-the-mains-tap-shut-on-any-exception-9g9mvv5k.md", "summary": "Leave the mains tap shut on any exception", "type": "constraint"}', 'leav main tap shut except the on any
mem 9g9mvv5k src valv py
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-b5wrqh3j', 'memory', 'fact', '', '.agent/knowledge/memories/facts/delivers-35-litres-a-minute-b5wrqh3j.md', '966acc062951cd5cc5bd5e80', '''35'':1A ''^35'':1A ''^a'':1A ''^deliv'':1A ''^litr'':1A ''^minut'':1A ''a'':1A ''b5wrqh3j'':1B ''deliv'':1A ''litr'':1A ''mem'':1B ''minut'':1A ''pump'':1B', '{"aspect": "upkeep", "confidence": 0.9, "created": "2026-12-25", "entity": "pump", "fields": {}, "id": "mem-b5wrqh3j", "importance": 0.7, "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-krgj4hh9", "supersedes", "out"]], "path": ".agent/knowledge/memories/facts/delivers-35-litres-a-minute-b5wrqh3j.md", "summary": "Delivers 35 litres a minute", "type": "fact"}', 'deliv 35 litr minut a
mem b5wrqh3j pump
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-b8t8rwv3', 'memory', 'constraint', '', '.agent/knowledge/memories/constraints/never-push-to-main-b8t8rwv3.md', '56d465ef7bcfca4cefd16f5b', '''^main'':1A ''^never'':1A ''^push'':1A ''^to'':1A ''b8t8rwv3'':1B ''main'':1A ''mem'':1B ''never'':1A ''push'':1A ''to'':1A', '{"confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-b8t8rwv3", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/constraints/never-push-to-main-b8t8rwv3.md", "summary": "Never push to main", "type": "constraint"}', 'never push main to
mem b8t8rwv3
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-bom', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/bom.md', '6212dd063006737fe2296850', '''012'':1C ''12'':1A ''^12'':1A ''^alga'':1A ''^clog'':1A ''^filter'':1A ''^fix'':1A ''alga'':1A ''bom'':1B ''clog'':1A ''filter'':1A ''fix'':1A ''it'':1C ''mem'':1B ''rins'':1C', '{"confidence": 0.5, "fields": {"ticket": "012"}, "id": "mem-bom", "kind": "memory", "neighbours": [["mem-crlf", "references", "in"]], "path": ".agent/knowledge/memories/pitfalls/bom.md", "summary": "Fix: algae clog filter #12", "type": "pitfall"}', 'fix alga clog filter 12
mem bom
012 rins it', 'Rinse it.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-cp1252', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/cp1252.md', '7649b4824d240b8b1370a467', '''24'':1A ''3'':1C ''^24'':1A ''^above'':1A ''^bolt'':1A ''^c'':1A ''^mach'':1A ''a'':1C ''above'':1A ''bolt'':1A ''c'':1A ''cost'':1C ''cp1252'':1B ''mach'':1A ''mem'':1B ''tray'':1C', '{"confidence": 0.5, "fields": {}, "id": "mem-cp1252", "kind": "memory", "neighbours": [], "path": ".agent/knowledge/memories/learnings/cp1252.md", "summary": "M\u00e2che bolts above 24 \u00b0C", "type": "learning"}', 'mach bolt 24 c above
mem cp1252
tray cost 3 a', 'A tray costs 3 €.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-crlf', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/crlf.md', '8e42e2fade33449f651c1519', '''^at'':1A ''^noon'':1A ''^seedl'':1A ''^shade'':1A ''^the'':1A ''at'':1A ''bom'':1C ''climat'':1B ''crlf'':1B ''mem'':1B ''noon'':1A ''see'':1C ''seedl'':1A ''shade'':1A ''the'':1A', '{"concepts": ["climate"], "confidence": 0.7, "created": "2026-03-14", "fields": {}, "id": "mem-crlf", "kind": "memory", "last_validated": "2026-03-14", "neighbours": [["mem-bom", "references", "out"], ["mem-hand", "supersedes", "out"]], "path": ".agent/knowledge/memories/patterns/crlf.md", "summary": "Shade the seedlings at noon", "type": "pattern"}', 'shade seedl noon the at
mem crlf climat
see mem bom', 'See [[mem-bom]].');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-d8pk657t', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/plot-readings-as-one-polyline-d8pk657t.md', '93c2632df40ed70918524fbb', '''^as'':1A ''^one'':1A ''^plot'':1A ''^polylin'':1A ''^read'':1A ''as'':1A ''chart'':1B ''d8pk657t'':1B ''js'':1B ''mem'':1B ''one'':1A ''plot'':1A ''polylin'':1A ''read'':1A ''web'':1B', '{"anchors": [{"fingerprint": "6a2d0af1f87d", "path": "web/chart.js", "symbol": "plot"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-d8pk657t", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/patterns/plot-readings-as-one-polyline-d8pk657t.md", "summary": "Plot readings as one polyline", "type": "pattern"}', 'plot read one polylin as
mem d8pk657t web chart js plot
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-g2nsmkgz', 'memory', 'outcome', '', '.agent/knowledge/memories/outcomes/guy-wires-steady-the-mast-g2nsmkgz.md', '2d4bceb0605792d760bef00f', '''12'':1C ''2026'':1C ''25t12'':1C ''34'':1C ''34.406z'':1C ''406z'':1C ''55'':1C ''5scjxb'':1C ''^guy'':1A ''^mast'':1A ''^steadi'':1A ''^the'':1A ''^wire'':1A ''g2nsmkgz'':1B ''guy'':1A ''mast'':1A ''mem'':1B ''mount'':1C ''steadi'':1A ''success'':1C ''task'':1C ''the'':1A ''weather'':1C ''wire'':1A', '{"confidence": 0.9, "created": "2026-12-25", "fields": {"recorded_at": "2026-12-25T12:55:34.406Z", "result": "success", "task": "TASK-5scjxb"}, "id": "mem-g2nsmkgz", "kind": "memory", "last_validated": "2026-12-25", "links": [{"aspect": null, "to": "TASK-5scjxb", "type": "learned-from", "weight": 1.0}], "neighbours": [["TASK-5scjxb", "learned-from", "out"]], "path": ".agent/knowledge/memories/outcomes/guy-wires-steady-the-mast-g2nsmkgz.md", "summary": "Guy wires steady the mast", "type": "outcome"}', 'guy wire steadi mast the
mem g2nsmkgz
task 5scjxb success 2026 12 25t12 55 34.406z 34 406z task task 5scjxb mount weather mast the', '**Task**: TASK-5scjxb: Mount the weather mast');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-h3fxgsmt', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/emptying-the-tank-strands-the-float-h3fxgsmt.md', 'cdbb25d0d3d367da5a92da5c', '''^empti'':1A ''^float'':1A ''^strand'':1A ''^tank'':1A ''^the'':1A ''drain'':1B ''empti'':1A ''float'':1A ''h3fxgsmt'':1B ''mem'':1B ''py'':1B ''src'':1B ''strand'':1A ''tank'':1A ''the'':1A ''valv'':1B', '{"anchors": [{"fingerprint": "c96fe9694581", "path": "src/valve.py", "symbol": "drain"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-h3fxgsmt", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/pitfalls/emptying-the-tank-strands-the-float-h3fxgsmt.md", "summary": "Emptying the tank strands the float", "type": "pitfall"}', 'empti tank strand float the
mem h3fxgsmt src valv py drain
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-hand', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/by-hand.md', 'f8c5b88d15ed291371366d01', '''^pane'':1A ''^the'':1A ''^whitewash'':1A ''clamp'':1B ''hand'':1B ''mem'':1B ''pane'':1A ''py'':1B ''src'':1B ''the'':1A ''valv'':1B ''whitewash'':1A', '{"anchors": [{"fingerprint": null, "path": "src/valve.py", "symbol": "clamp"}], "confidence": 0.5, "fields": {}, "id": "mem-hand", "kind": "memory", "neighbours": [["mem-crlf", "supersedes", "in"]], "path": ".agent/knowledge/memories/patterns/by-hand.md", "resolved": true, "resolved_date": "2026-04-01", "summary": "Whitewash the panes", "superseded_by": "mem-crlf", "type": "pattern"}', 'whitewash pane the
mem hand src valv py clamp
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-hjvr67wn', 'memory', 'decision', '', '.agent/knowledge/memories/decisions/keep-the-readings-ledger-in-sqlite-hjvr67wn.md', '12c27a7e107b11ccaf97539e', '''^in'':1A ''^keep'':1A ''^ledger'':1A ''^lite'':1A ''^read'':1A ''^sq'':1A ''^sqlite'':1A ''^the'':1A ''a'':1C ''climat'':1B ''file'':1C ''hjvr67wn'':1B ''in'':1A ''keep'':1A ''ledger'':1A ''lite'':1A ''lock'':1C ''mem'':1B ''parquet'':1C ''read'':1A ''sq'':1A ''sqlite'':1A ''the'':1A ''tore'':1C ''two'':1C ''writer'':1C', '{"concepts": ["climate"], "confidence": 0.9, "created": "2026-12-25", "fields": {"rationale": "Two writers tore the file", "rejected": ["Parquet", "A lock file"]}, "id": "mem-hjvr67wn", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-2f2kz9jn", "supersedes", "out"]], "path": ".agent/knowledge/memories/decisions/keep-the-readings-ledger-in-sqlite-hjvr67wn.md", "status": "accepted", "summary": "Keep the readings ledger in SQLite", "type": "decision"}', 'keep read ledger sqlite sq lite the in
mem hjvr67wn climat
two writer tore file parquet lock file the a', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-hsbkjnn5', 'memory', 'constraint', '', '.agent/knowledge/memories/constraints/cut-the-power-before-opening-the-housing-hsbkjnn5.md', '69de1bef2cfd8f3225a2b9f9', '''^before'':1A ''^cut'':1A ''^hous'':1A ''^open'':1A ''^power'':1A ''^the'':1A ''before'':1A ''cut'':1A ''hous'':1A ''hsbkjnn5'':1B ''mem'':1B ''open'':1A ''power'':1A ''pump'':1B ''the'':1A', '{"aspect": "safety", "confidence": 0.9, "created": "2026-12-25", "entity": "pump", "fields": {}, "id": "mem-hsbkjnn5", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/constraints/cut-the-power-before-opening-the-housing-hsbkjnn5.md", "summary": "Cut the power before opening the housing", "type": "constraint"}', 'cut power open hous the before
mem hsbkjnn5 pump
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-j4hbdnsm', 'memory', 'decision', '', '.agent/knowledge/memories/decisions/heat-the-beds-from-below-j4hbdnsm.md', '968f7ec8c950c1c4838735d0', '''^bed'':1A ''^below'':1A ''^from'':1A ''^heat'':1A ''^the'':1A ''bed'':1A ''below'':1A ''from'':1A ''heat'':1A ''j4hbdnsm'':1B ''mem'':1B ''the'':1A', '{"confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-j4hbdnsm", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/decisions/heat-the-beds-from-below-j4hbdnsm.md", "status": "proposed", "summary": "Heat the beds from below", "type": "decision"}', 'heat bed below the from
mem j4hbdnsm
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-jqk9h2tr', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/the-dashboard-must-work-offline-jqk9h2tr.md', '4b79a55d5379620384da07cb', '''^dashboard'':1A ''^must'':1A ''^offlin'':1A ''^the'':1A ''^work'':1A ''dashboard'':1A ''jqk9h2tr'':1B ''js'':1B ''mem'':1B ''must'':1A ''offlin'':1A ''the'':1A ''ts'':1B ''web'':1B ''work'':1A', '{"anchors": [{"fingerprint": null, "path": "web/**/*.{js,ts}", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-jqk9h2tr", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/patterns/the-dashboard-must-work-offline-jqk9h2tr.md", "summary": "The dashboard must work offline", "type": "pattern"}', 'dashboard work offlin the must
mem jqk9h2tr web js ts
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-jrrr6szw', 'memory', 'fact', '', '.agent/knowledge/memories/facts/the-chart-has-no-dependencies-jrrr6szw.md', '07a323b6ca0dd55cfd53a4f2', '''^chart'':1A ''^depend'':1A ''^has'':1A ''^no'':1A ''^the'':1A ''chart'':1A ''depend'':1A ''has'':1A ''jrrr6szw'':1B ''js'':1B ''mem'':1B ''no'':1A ''the'':1A ''web'':1B', '{"anchors": [{"fingerprint": "46e17e7324d1", "path": "web/chart.js", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-jrrr6szw", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/facts/the-chart-has-no-dependencies-jrrr6szw.md", "summary": "The chart has no dependencies", "type": "fact"}', 'chart depend the has no
mem jrrr6szw web chart js
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-krgj4hh9', 'memory', 'fact', '', '.agent/knowledge/memories/facts/resolved/delivers-20-litres-a-minute-krgj4hh9.md', 'd363d97108ba7bbe21c6816a', '''20'':1A ''^20'':1A ''^a'':1A ''^deliv'':1A ''^litr'':1A ''^minut'':1A ''a'':1A ''deliv'':1A ''krgj4hh9'':1B ''litr'':1A ''mem'':1B ''minut'':1A ''pump'':1B', '{"aspect": "upkeep", "confidence": 0.9, "created": "2026-12-25", "entity": "pump", "fields": {}, "id": "mem-krgj4hh9", "importance": 0.7, "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-b5wrqh3j", "supersedes", "in"]], "path": ".agent/knowledge/memories/facts/resolved/delivers-20-litres-a-minute-krgj4hh9.md", "resolved": true, "resolved_date": "2026-12-25", "summary": "Delivers 20 litres a minute", "superseded_by": "mem-b5wrqh3j", "type": "fact"}', 'deliv 20 litr minut a
mem krgj4hh9 pump
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-mw83ccdj', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/labels-must-fit-the-narrow-printer-mw83ccdj.md', '44d923576ec6f6a90ab9a660', '''^fit'':1A ''^label'':1A ''^must'':1A ''^narrow'':1A ''^printer'':1A ''^the'':1A ''fit'':1A ''label'':1A ''mem'':1B ''must'':1A ''mw83ccdj'':1B ''narrow'':1A ''printer'':1A ''rb'':1B ''the'':1A ''tool'':1B', '{"anchors": [{"fingerprint": "a91e79be0f72", "path": "tools/label.rb", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-mw83ccdj", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/learnings/labels-must-fit-the-narrow-printer-mw83ccdj.md", "summary": "Labels must fit the narrow printer", "type": "learning"}', 'label fit narrow printer must the
mem mw83ccdj tool label rb
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-nv2hj3pq', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/moonlight-speeds-germination-nv2hj3pq.md', '2953c1e74dee02287cf7dbec', '''^germin'':1A ''^moonlight'':1A ''^speed'':1A ''germin'':1A ''mem'':1B ''moonlight'':1A ''nv2hj3pq'':1B ''speed'':1A', '{"confidence": 0.2, "created": "2026-12-25", "fields": {}, "id": "mem-nv2hj3pq", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/learnings/moonlight-speeds-germination-nv2hj3pq.md", "summary": "Moonlight speeds germination", "type": "learning"}', 'moonlight speed germin
mem nv2hj3pq
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-pbs2gbdw', 'memory', 'learning', '', '.agent/knowledge/memories/learnings/the-harvest-report-is-read-by-a-spreadsheet-pbs2gbdw.md', '529ec5a2f6a2d15440591df3', '''^a'':1A ''^by'':1A ''^harvest'':1A ''^is'':1A ''^read'':1A ''^report'':1A ''^spreadsheet'':1A ''^the'':1A ''a'':1A ''by'':1A ''harvest'':1A ''is'':1A ''mem'':1B ''pbs2gbdw'':1B ''rb'':1B ''read'':1A ''report'':1A ''spreadsheet'':1A ''the'':1A ''tool'':1B', '{"anchors": [{"fingerprint": "e6cbb3b2b277", "path": "tools/report.rb", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-pbs2gbdw", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/learnings/the-harvest-report-is-read-by-a-spreadsheet-pbs2gbdw.md", "summary": "The harvest report is read by a spreadsheet", "type": "learning"}', 'harvest report read spreadsheet the is by a
mem pbs2gbdw tool report rb
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-pg4rt8wb', 'memory', 'fact', '', '.agent/knowledge/memories/facts/beds-are-counted-from-the-door-pg4rt8wb.md', '9b9eae8f631545096834fba6', '''^are'':1A ''^bed'':1A ''^count'':1A ''^door'':1A ''^from'':1A ''^the'':1A ''are'':1A ''bed'':1A ''config'':1B ''count'':1A ''door'':1A ''from'':1A ''mem'':1B ''pg4rt8wb'':1B ''the'':1A ''yaml'':1B', '{"anchors": [{"fingerprint": "b871aaef8693", "path": "config/beds.yaml", "symbol": null}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-pg4rt8wb", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/facts/beds-are-counted-from-the-door-pg4rt8wb.md", "summary": "Beds are counted from the door", "type": "fact"}', 'bed count door are from the
mem pg4rt8wb config bed yaml
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-pvgxh4xr', 'memory', 'decision', '', '.agent/knowledge/memories/decisions/use-mqtt-for-telemetry-publish-readings-through-pvgxh4xr.md', '61cc4909734eb9df71dd64fc', '''0001'':1C ''02'':1C ''03'':1C ''040030'':1C ''070c'':1C ''1'':1C ''2026'':1C ''^a'':1A ''^broker'':1A ''^for'':1A ''^mqtt'':1A ''^publish'':1A ''^read'':1A ''^telemetri'':1A ''^through'':1A ''^use'':1A ''a'':1A ''ac33977d'':1C ''accept'':1C ''adr'':1C ''broker'':1A ''context'':1C ''date'':1C ''decis'':1C ''doc'':1C ''drop'':1C ''e3b0'':1B ''e3b0c44298fc'':1C ''for'':1A ''md'':1C ''mem'':1B ''mqtt'':1A ''out'':1C ''publish'':1A ''pvgxh4xr'':1B ''radio'':1C ''read'':1A ''status'':1C ''telemetri'':1A ''the'':1C ''through'':1A ''use'':1A', '{"confidence": 0.8, "created": "2026-03-02", "fields": {"source": "docs/adr/0001-use-mqtt.md", "source_digest": "e3b0c44298fc-ac33977d-040030-e3b0-e3b0-e3b0-070c-e3b0-e3b0"}, "id": "mem-pvgxh4xr", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/decisions/use-mqtt-for-telemetry-publish-readings-through-pvgxh4xr.md", "status": "accepted", "summary": "Use MQTT for telemetry: Publish readings through a broker.", "type": "decision"}', 'use mqtt telemetri publish read broker for through a
mem pvgxh4xr
doc adr 0001 use mqtt md e3b0c44298fc ac33977d 040030 e3b0 e3b0 e3b0 070c e3b0 e3b0 1 use mqtt telemetri date 2026 03 02 status accept context radio drop out decis publish read broker for the through a', '# 1. Use MQTT for telemetry

Date: 2026-03-02

## Status

Accepted

## Context

The radio drops out.

## Decision

Publish readings through a broker.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-qq6fjnsm', 'memory', 'pattern', '', '.agent/knowledge/memories/patterns/units-store-every-temperature-in-kelvin-qq6fjnsm.md', '9535eb38ee0b4a208608d61b', '''598c2c37'':1C ''^everi'':1A ''^in'':1A ''^kelvin'':1A ''^store'':1A ''^temperatur'':1A ''^unit'':1A ''claud'':1C ''d775a0669a72'':1C ''e3b0'':1B ''e3b0c4'':1C ''everi'':1A ''in'':1A ''kelvin'':1A ''md'':1C ''mem'':1B ''qq6fjnsm'':1B ''store'':1A ''temperatur'':1A ''unit'':1A', '{"confidence": 0.8, "created": "2026-12-25", "fields": {"section": "Units", "source": "CLAUDE.md", "source_digest": "d775a0669a72-598c2c37-e3b0c4-e3b0-e3b0-e3b0-e3b0-e3b0-e3b0"}, "id": "mem-qq6fjnsm", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/patterns/units-store-every-temperature-in-kelvin-qq6fjnsm.md", "summary": "Units: Store every temperature in kelvin", "type": "pattern"}', 'unit store everi temperatur kelvin in
mem qq6fjnsm
claud md unit d775a0669a72 598c2c37 e3b0c4 e3b0 e3b0 e3b0 e3b0 e3b0 e3b0', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-rdmx4fqk', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/a-solenoid-overheats-after-ninety-seconds-rdmx4fqk.md', 'ebef7203a5f0425a3d3723f1', '''^a'':1A ''^after'':1A ''^nineti'':1A ''^overheat'':1A ''^second'':1A ''^solenoid'':1A ''a'':1A ''after'':1A ''burst'':1C ''coil'':1C ''for'':1C ''irrig'':1B ''is'':1C ''mem'':1B ''nineti'':1A ''open'':1B ''overheat'':1A ''py'':1B ''rate'':1C ''rdmx4fqk'':1B ''second'':1A ''see'':1C ''short'':1C ''solenoid'':1A ''src'':1B ''the'':1C ''tjkkt54p'':1C ''valv'':1B', '{"anchors": [{"fingerprint": "3ec696b6f1af", "path": "src/valve.py", "symbol": "Valve.open"}], "concepts": ["irrigation"], "confidence": 0.85, "created": "2026-12-25", "fields": {}, "id": "mem-rdmx4fqk", "kind": "memory", "last_validated": "2026-12-25", "links": [{"aspect": null, "to": "mem-3bbpq98p", "type": "relates-to", "weight": 0.4}], "neighbours": [["mem-3bbpq98p", "relates-to", "out"], ["mem-tjkkt54p", "references", "out"]], "path": ".agent/knowledge/memories/pitfalls/a-solenoid-overheats-after-ninety-seconds-rdmx4fqk.md", "summary": "A solenoid overheats after ninety seconds", "type": "pitfall"}', 'solenoid overheat nineti second a after
mem rdmx4fqk irrig src valv py valv open
coil rate short burst see mem tjkkt54p the is for', 'The coil is rated for short bursts. See mem-tjkkt54p.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-tjkkt54p', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/a-dry-impeller-never-builds-pressure-tjkkt54p.md', '525cccde0f5307502459b0a0', '''^a'':1A ''^build'':1A ''^dri'':1A ''^impel'':1A ''^never'':1A ''^pressur'':1A ''a'':1A ''build'':1A ''dri'':1A ''impel'':1A ''mem'':1B ''never'':1A ''pressur'':1A ''prime'':1B ''py'':1B ''src'':1B ''tjkkt54p'':1B ''valv'':1B', '{"anchors": [{"fingerprint": "cbddef0b9e00", "path": "src/valve.py", "symbol": "prime"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-tjkkt54p", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [["mem-rdmx4fqk", "references", "in"]], "path": ".agent/knowledge/memories/pitfalls/a-dry-impeller-never-builds-pressure-tjkkt54p.md", "summary": "A dry impeller never builds pressure", "type": "pitfall"}', 'dri impel never build pressur a
mem tjkkt54p src valv py prime
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-utf16', 'memory', 'fact', '', '.agent/knowledge/memories/facts/utf16.md', '48dcea9fc75a6aed7dd45dc3', '''^is'':1A ''^japanes'':1A ''^the'':1A ''^thermostat'':1A ''^室'':1A ''^温'':1A ''^温室'':1A ''is'':1A ''japanes'':1A ''mem'':1B ''the'':1A ''thermostat'':1A ''uber'':1C ''utf16'':1B ''室'':1A ''温'':1A ''温室'':1A', '{"confidence": 0.5, "fields": {}, "id": "mem-utf16", "kind": "memory", "neighbours": [], "path": ".agent/knowledge/memories/facts/utf16.md", "summary": "The \u6e29\u5ba4 thermostat is Japanese", "type": "fact"}', '温室 thermostat japanes the 温 室 is
mem utf16
uber', 'Über.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-v4kkjjcv', 'memory', 'constraint', 'reviewer', '.agent/knowledge/memories/constraints/reject-a-change-without-a-dry-run-v4kkjjcv.md', '9a0c5f3f73860dd7e5d05791', '''^a'':1A ''^chang'':1A ''^dri'':1A ''^reject'':1A ''^run'':1A ''^without'':1A ''a'':1A ''chang'':1A ''dri'':1A ''mem'':1B ''reject'':1A ''run'':1A ''v4kkjjcv'':1B ''without'':1A', '{"agent": "reviewer", "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-v4kkjjcv", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/constraints/reject-a-change-without-a-dry-run-v4kkjjcv.md", "summary": "Reject a change without a dry run", "type": "constraint"}', 'reject chang without dri run a
mem v4kkjjcv
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-vbw5cq76', 'memory', 'constraint', '', '.agent/knowledge/memories/constraints/keep-the-lid-on-against-mosquitoes-vbw5cq76.md', '20e18b2dc315c91262c05fba', '''^against'':1A ''^keep'':1A ''^lid'':1A ''^mosquito'':1A ''^on'':1A ''^the'':1A ''against'':1A ''barrel'':1B ''keep'':1A ''lid'':1A ''mem'':1B ''mosquito'':1A ''on'':1A ''rain'':1B ''the'':1A ''vbw5cq76'':1B', '{"confidence": 0.9, "created": "2026-12-25", "entity": "rain-barrel", "fields": {}, "id": "mem-vbw5cq76", "importance": 0.9, "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/constraints/keep-the-lid-on-against-mosquitoes-vbw5cq76.md", "summary": "Keep the lid on against mosquitoes", "type": "constraint"}', 'keep lid against mosquito the on
mem vbw5cq76 rain barrel
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-wgw6m6n8', 'memory', 'fact', '', '.agent/knowledge/memories/facts/areas-are-in-square-metres-wgw6m6n8.md', '82790b17c4def96ec3306e41', '''^are'':1A ''^area'':1A ''^in'':1A ''^metr'':1A ''^squar'':1A ''are'':1A ''area'':1A ''in'':1A ''mem'':1B ''metr'':1A ''squar'':1A ''ts'':1B ''web'':1B ''wgw6m6n8'':1B ''zone'':1B', '{"anchors": [{"fingerprint": "e4f19f06c6f9", "path": "web/zone.ts", "symbol": "Zone.area"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-wgw6m6n8", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/facts/areas-are-in-square-metres-wgw6m6n8.md", "summary": "Areas are in square metres", "type": "fact"}', 'area squar metr are in
mem wgw6m6n8 web zone ts zone area
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-x76sssw3', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/full-duty-stalls-the-fan-x76sssw3.md', 'f0bd14c68f81fd83554e947e', '''^duti'':1A ''^fan'':1A ''^full'':1A ''^stall'':1A ''^the'':1A ''duti'':1A ''fan'':1A ''firmwar'':1B ''full'':1A ''lib'':1B ''mem'':1B ''rs'':1B ''speed'':1B ''src'':1B ''stall'':1A ''the'':1A ''x76sssw3'':1B', '{"anchors": [{"fingerprint": "8b6e9ac46adf", "path": "firmware/src/lib.rs", "symbol": "Fan.speed"}], "confidence": 0.9, "created": "2026-12-25", "fields": {}, "id": "mem-x76sssw3", "kind": "memory", "last_validated": "2026-12-25", "neighbours": [], "path": ".agent/knowledge/memories/pitfalls/full-duty-stalls-the-fan-x76sssw3.md", "summary": "Full duty stalls the fan", "type": "pitfall"}', 'full duti stall fan the
mem x76sssw3 firmwar src lib rs fan speed
', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'mem-z2gd2bgt', 'memory', 'outcome', '', '.agent/knowledge/memories/outcomes/one-threshold-chatters-z2gd2bgt.md', '6428245c377d5646e4bf29bf', '''12'':1C ''2026'':1C ''25t12'':1C ''33'':1C ''33.801z'':1C ''55'':1C ''6kr46n'':1C ''801z'':1C ''^chatter'':1A ''^one'':1A ''^threshold'':1A ''a'':1C ''bed'':1C ''by'':1C ''chatter'':1A ''each'':1C ''failur'':1C ''its'':1C ''learn'':1C ''limit'':1C ''mem'':1B ''moistur'':1C ''one'':1A ''task'':1C ''threshold'':1A ''tri'':1C ''two'':1C ''use'':1C ''water'':1C ''z2gd2bgt'':1B', '{"confidence": 0.9, "created": "2026-12-25", "fields": {"recorded_at": "2026-12-25T12:55:33.801Z", "result": "failure", "task": "TASK-6kr46n"}, "id": "mem-z2gd2bgt", "kind": "memory", "last_validated": "2026-12-25", "links": [{"aspect": null, "to": "TASK-6kr46n", "type": "learned-from", "weight": 1.0}], "neighbours": [["TASK-6kr46n", "learned-from", "out"]], "path": ".agent/knowledge/memories/outcomes/one-threshold-chatters-z2gd2bgt.md", "summary": "One threshold chatters", "type": "outcome"}', 'one threshold chatter
mem z2gd2bgt
task 6kr46n failur 2026 12 25t12 55 33.801z 33 801z task task 6kr46n water bed moistur tri limit learn use two each by its a', '**Task**: TASK-6kr46n: Water each bed by its moisture

**Tried**: A limit

**Learned**: Use two');
INSERT INTO navkg.notes VALUES ('greenhouse', 'no-header', 'memory', 'pitfall', '', '.agent/knowledge/memories/pitfalls/no-header.md', '0a5bbc444f76cfd7e61be61d', '''^hide'':1A ''^slug'':1A ''^the'':1A ''^tray'':1A ''^under'':1A ''at'':1C ''dusk'':1C ''header'':1B ''hide'':1A ''lift'':1C ''no'':1B ''slug'':1A ''the'':1A ''them'':1C ''tray'':1A ''under'':1A', '{"confidence": 0.5, "fields": {}, "id": "no-header", "kind": "memory", "neighbours": [], "path": ".agent/knowledge/memories/pitfalls/no-header.md", "summary": "Slugs hide under the trays", "type": "pitfall"}', 'slug hide under tray the
header no
slug hide under tray lift dusk the them at', '# Slugs hide under the trays

Lift them at dusk.');
INSERT INTO navkg.notes VALUES ('greenhouse', 'pump', 'concept', 'system', '', '.agent/knowledge/concepts/pump.md', 'd61819bd0a2cbc8edc176c5b', '''0'':1C ''0.5'':1C ''0.9'':1C ''5'':1C ''9'':1C ''^lift'':1A ''^water'':1A ''bed'':1B ''booster'':1B ''config'':1B ''lift'':1A ''pump'':1B ''safeti'':1C ''system'':1C ''upkeep'':1C ''water'':1A ''yaml'':1B', '{"aliases": ["booster"], "anchors": [{"fingerprint": null, "path": "config/beds.yaml", "symbol": null}], "fields": {"aspects": [{"name": "safety", "weight": "0.9"}, {"name": "upkeep", "weight": "0.5"}], "description": "Lifts water", "entity_type": "system", "name": "pump"}, "id": "pump", "kind": "concept", "links": [{"aspect": "safety", "to": "rain-barrel", "type": "requires", "weight": 0.8}], "neighbours": [["rain-barrel", "requires", "out"]], "path": ".agent/knowledge/concepts/pump.md", "summary": "Lifts water", "type": "system"}', 'lift water
pump booster config bed yaml pump
pump lift water system safeti 0.9 0 9 upkeep 0.5 0 5', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'rain-barrel', 'concept', 'tool', '', '.agent/knowledge/concepts/rain-barrel.md', '6bc3efa5103e3b8f46cae466', '''^barrel'':1A ''^rain'':1A ''barrel'':1A ''rain'':1A ''tool'':1C', '{"fields": {"entity_type": "tool", "name": "rain-barrel"}, "id": "rain-barrel", "kind": "concept", "neighbours": [["pump", "requires", "in"]], "path": ".agent/knowledge/concepts/rain-barrel.md", "summary": "rain-barrel", "type": "tool"}', 'rain barrel
rain barrel rain barrel
rain barrel tool', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'turn-n3wbqqx4', 'turn', NULL, '', '.agent/knowledge/turns/task-6kr46n/1-n3wbqqx4.md', '0fd3296f8fe32f75bfdf8e02', '''1'':1A ''12'':1C ''2026'':1C ''25t12'':1C ''33'':1C ''33.368z'':1C ''368z'':1C ''55'':1C ''6kr46n'':1A ''^1'':1A ''^6kr46n'':1A ''^chatter'':1A ''^it'':1A ''^of'':1A ''^reject'':1A ''^task'':1A ''^turn'':1A ''a'':1C ''add'':1C ''chatter'':1A ''fail'':1C ''fresh'':1C ''freshstart'':1C ''it'':1A ''n3wbqqx4'':1B ''no'':1C ''of'':1A ''probe'':1C ''py'':1C ''reject'':1A ''spare'':1C ''src'':1C ''start'':1C ''task'':1A ''threshold'':1C ''turn'':1A ''valv'':1C', '{"created": "2026-12-25", "fields": {"action": "Added a threshold", "blockers": ["No spare probe"], "criteria": {"No chatter": "failed"}, "feedback": "It chatters", "files": ["src/valve.py"], "mode": "fresh_start", "recorded_at": "2026-12-25T12:55:33.368Z", "task": "TASK-6kr46n", "turn": "1", "verdict": "rejected"}, "id": "turn-n3wbqqx4", "kind": "turn", "links": [{"aspect": null, "to": "TASK-6kr46n", "type": "turn-of", "weight": 1.0}], "neighbours": [["TASK-6kr46n", "turn-of", "out"]], "path": ".agent/knowledge/turns/task-6kr46n/1-n3wbqqx4.md", "summary": "Turn 1 of TASK-6kr46n, rejected: It chatters"}', 'turn 1 task 6kr46n reject chatter of it
turn n3wbqqx4 1 n3wbqqx4
task 6kr46n 1 freshstart fresh start add threshold reject chatter src valv py spare probe fail 2026 12 25t12 55 33.368z 33 368z a it no', '');
INSERT INTO navkg.notes VALUES ('greenhouse', 'turn-zwbwgb56', 'turn', NULL, '', '.agent/knowledge/turns/task-6kr46n/2-zwbwgb56.md', '3c23d1edbfd5072f2f4d796f', '''12'':1C ''2'':1A ''2026'':1C ''25t12'':1C ''33'':1C ''33.538z'':1C ''538z'':1C ''55'':1C ''6kr46n'':1A ''^2'':1A ''^6kr46n'':1A ''^add'':1A ''^approv'':1A ''^hysteresi'':1A ''^of'':1A ''^task'':1A ''^turn'':1A ''add'':1A ''approv'':1A ''continu'':1C ''continuingwork'':1C ''hysteresi'':1A ''of'':1A ''task'':1A ''turn'':1A ''work'':1C ''zwbwgb56'':1B', '{"created": "2026-12-25", "fields": {"action": "Added hysteresis", "mode": "continuing_work", "recorded_at": "2026-12-25T12:55:33.538Z", "task": "TASK-6kr46n", "turn": "2", "verdict": "approved"}, "id": "turn-zwbwgb56", "kind": "turn", "links": [{"aspect": null, "to": "TASK-6kr46n", "type": "turn-of", "weight": 1.0}], "neighbours": [["TASK-6kr46n", "turn-of", "out"]], "path": ".agent/knowledge/turns/task-6kr46n/2-zwbwgb56.md", "summary": "Turn 2 of TASK-6kr46n, approved: Added hysteresis"}', 'turn 2 task 6kr46n approv add hysteresi of
turn zwbwgb56 2 zwbwgb56
task 6kr46n 2 continuingwork continu work add hysteresi approv 2026 12 25t12 55 33.538z 33 538z', '');


--
-- Data for Name: projects; Type: TABLE DATA; Schema: navkg; Owner: -
--

INSERT INTO navkg.projects VALUES ('greenhouse', '2eb01b439354087ed7ca8b712b7eae5179ee5f31', '2026-12-25 12:55:37+00', '{2eb01b439354087ed7ca8b712b7eae5179ee5f31,69a9b954f28f719fc9b6a55001e244f497ab2779,e0cf517e1fd21892305164738f7fd8bb184c2620,968616b8d47ff5a4279f475d0a8432292d56defe,caf011e8c4fb0b2bf3b79c7ff486ecc071f84c42,564c1dffd60e86236a923f061e6a4fae77eb902d,8f36b32e64b3de46ae04644b872b53eee766ddae}', '2026-12-25 12:55:50.684497+00', 40, 12);


--
-- Data for Name: terms; Type: TABLE DATA; Schema: navkg; Owner: -
--

INSERT INTO navkg.terms VALUES ('greenhouse', '0', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '0.5', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '0.9', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '0001', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '001', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '01', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '012', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '02', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '03', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '040030', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '06', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '070c', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '1', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '12', 3, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', '2', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '20', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '2026', 3, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', '236zrkrp', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '24', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '25', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '25t12', 2, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '2999', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '2f2kz9jn', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '3', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '33', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '33.368z', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '33.538z', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '33.801z', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '34', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '34.406z', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '35', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '368z', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '3bbpq98p', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '406z', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '423gv9', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '5', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '538z', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '55', 2, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '598c2c37', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '5scjxb', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '6kr46n', 1, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', '7', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '79d9t6q2', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '7d05e763', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '7ffs6gzx', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '7g2b8qm9', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '801z', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '8b88adc510e6', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '8vhxj68r', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '9', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '9b2pqhjp', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '9g9mvv5k', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^1', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^12', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^2', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^20', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^24', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^35', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^6kr46n', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '^a', 7, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^above', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^add', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^after', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^against', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^alga', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^any', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^approv', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^are', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^area', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^as', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^at', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^barrel', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^bed', 2, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '^before', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^below', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^bit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^board', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^bolt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^broker', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^build', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^by', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^c', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^cabl', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^chang', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^chart', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^chatter', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^clay', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^clear', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^climat', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^clog', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^compost', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^control', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^convert', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^count', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^csv', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^cut', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^dashboard', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^day', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^daylight', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^deliv', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^depend', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^descal', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^door', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^dri', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^duti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^each', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^empti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^everi', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^except', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^fan', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^feed', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^filter', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^firmwar', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^fit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^five', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^fix', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^flash', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^float', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^for', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^from', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^frost', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^full', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^germin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^get', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^greenhous', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^grit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^guy', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^harvest', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^has', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^heat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^hide', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^hold', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^hous', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^hysteresi', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^ignor', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^impel', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^in', 6, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^is', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^it', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^its', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^japanes', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^keep', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^kelvin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^label', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^layout', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^leav', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^ledger', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^lid', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^lift', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^lite', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^litr', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^lowest', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^mach', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^main', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^mast', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^metr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^millilitr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^minut', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^moistur', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^moonlight', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^mosquito', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^mount', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^mqtt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^must', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^narrow', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^never', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^nineti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^no', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^nois', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^noon', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^nozzl', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^of', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '^offlin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^on', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^one', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^only', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^open', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^over', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^overheat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^pane', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^plot', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^polylin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^power', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^pressur', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^printer', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^publish', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^push', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^rain', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^read', 5, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^reject', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^relay', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^report', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^roof', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^run', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^save', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^second', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^seedl', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^shade', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^shut', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^slug', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^solenoid', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^speed', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^spreadsheet', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^sq', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^sqlite', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^squar', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^stall', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^steadi', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^stick', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^store', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^strand', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^tank', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^tap', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^task', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '^telemetri', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^temperatur', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^the', 24, 4);
INSERT INTO navkg.terms VALUES ('greenhouse', '^thermostat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^threshold', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^through', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^timet', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^to', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^tray', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^turn', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', '^two', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^under', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^unit', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^use', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^vent', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^volum', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^water', 0, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', '^weather', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^week', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^whitewash', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^whole', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^wire', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '^without', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^work', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^worm', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^write', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^室', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^温', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '^温室', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'a', 10, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', 'above', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'ac33977d', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'accept', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'add', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'adr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'after', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'against', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'alga', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'and', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'any', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'approv', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'are', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'area', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'as', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'at', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'b5wrqh3j', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'b8t8rwv3', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'barrel', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'bed', 3, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', 'before', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'below', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'bit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'board', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'bolt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'bom', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'booster', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'broker', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'build', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'burst', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'by', 2, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'c', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'cabl', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'chang', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'chart', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'chatter', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'choos', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'clamp', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'claud', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'clay', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'clear', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'climat', 5, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'clog', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'coil', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'compost', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'config', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'context', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'continu', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'continuingwork', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'control', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'convert', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'cost', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'count', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'cp1252', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'criteria', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'crlf', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'csv', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'cut', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'd775a0669a72', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'd8pk657t', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'dashboard', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'date', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'day', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'daylight', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'decis', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'deliv', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'depend', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'descal', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'diod', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'doc', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'door', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'drain', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'dri', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'drop', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'dusk', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'duti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'e3b0', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'e3b0c4', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'e3b0c44298fc', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'each', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'east', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'empti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'everi', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'except', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'fail', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'failur', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'fan', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'feed', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'file', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'filter', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'firmwar', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'fit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'five', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'fix', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'flash', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'float', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'flush', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'flyback', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'for', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'fresh', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'freshstart', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'from', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'frost', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'full', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'g2nsmkgz', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'germin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'get', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'glasshous', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'gmzw8t', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'go', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'goal', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'greenhous', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'grit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'guid', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'guy', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'h3fxgsmt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hand', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'harvest', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'has', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'header', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'heat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hide', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hjvr67wn', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hold', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hous', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'how', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hsbkjnn5', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'hysteresi', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'ignor', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'impel', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'in', 6, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'irrig', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'is', 3, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'it', 1, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', 'its', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'j4hbdnsm', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'japanes', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'java', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'jqk9h2tr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'jrrr6szw', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'js', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'jvm', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'keep', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'kelvin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'krgj4hh9', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'label', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'layout', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'learn', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'leav', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'ledger', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lib', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lid', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lift', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'limit', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lite', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'litr', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lock', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'lowest', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mach', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'main', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mast', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'md', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mem', 39, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'metr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'millilitr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'minut', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'moistur', 2, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'moonlight', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mosquito', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mount', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mqtt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'must', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'mw83ccdj', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'n3wbqqx4', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'narrow', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'need', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'never', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'next', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'nineti', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'no', 2, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'nois', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'noon', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'nozzl', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'nv2hj3pq', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'of', 0, 3);
INSERT INTO navkg.terms VALUES ('greenhouse', 'offlin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'on', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'one', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'only', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'open', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'option', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'out', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'over', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'overheat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pane', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'parquet', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'part', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pbs2gbdw', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pg4rt8wb', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'plot', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'polylin', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'power', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pressur', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'prime', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'printer', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'probe', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'publish', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pump', 3, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'purpos', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'push', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'pvgxh4xr', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'py', 6, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'qq6fjnsm', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'radio', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rain', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rate', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rb', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rdmx4fqk', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'read', 6, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'readm', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'reason', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'reject', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'relay', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'report', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rins', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'roof', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'rs', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'run', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'safeti', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'save', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'schedul', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'second', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'see', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'seedl', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'shade', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'short', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'shut', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'slug', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'solenoid', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'sop', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'spare', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'speed', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'spreadsheet', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'sq', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'sqlite', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'squar', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'src', 7, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'stall', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'start', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'status', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'steadi', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'step', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'stick', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'store', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'strand', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'success', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'sys', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'system', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tank', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tap', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'task', 2, 4);
INSERT INTO navkg.terms VALUES ('greenhouse', 'technic', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'telemetri', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tell', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'temperatur', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'that', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'the', 26, 5);
INSERT INTO navkg.terms VALUES ('greenhouse', 'them', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'thermostat', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'this', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'threshold', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'through', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'timet', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tjkkt54p', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'to', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tool', 2, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tore', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tray', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'tri', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'ts', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'turn', 0, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'two', 3, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'uber', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'under', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'unit', 2, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'upkeep', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'use', 2, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'utf16', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'v4kkjjcv', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'valv', 6, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'vbw5cq76', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'vent', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'volum', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'water', 1, 4);
INSERT INTO navkg.terms VALUES ('greenhouse', 'way', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'weather', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'web', 4, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'week', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'wgw6m6n8', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'when', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'whitewash', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'whole', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'why', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'wire', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'without', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'work', 1, 2);
INSERT INTO navkg.terms VALUES ('greenhouse', 'worm', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'write', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'writer', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'x76sssw3', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'yaml', 1, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', 'z2gd2bgt', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'zone', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', 'zwbwgb56', 0, 1);
INSERT INTO navkg.terms VALUES ('greenhouse', '室', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '温', 1, 0);
INSERT INTO navkg.terms VALUES ('greenhouse', '温室', 1, 0);
INSERT INTO navkg.terms VALUES ('', '0', 0, 1);
INSERT INTO navkg.terms VALUES ('', '0.5', 0, 1);
INSERT INTO navkg.terms VALUES ('', '0.9', 0, 1);
INSERT INTO navkg.terms VALUES ('', '0001', 1, 0);
INSERT INTO navkg.terms VALUES ('', '001', 1, 0);
INSERT INTO navkg.terms VALUES ('', '01', 0, 1);
INSERT INTO navkg.terms VALUES ('', '012', 1, 0);
INSERT INTO navkg.terms VALUES ('', '02', 1, 0);
INSERT INTO navkg.terms VALUES ('', '03', 1, 0);
INSERT INTO navkg.terms VALUES ('', '040030', 1, 0);
INSERT INTO navkg.terms VALUES ('', '06', 0, 1);
INSERT INTO navkg.terms VALUES ('', '070c', 1, 0);
INSERT INTO navkg.terms VALUES ('', '1', 1, 2);
INSERT INTO navkg.terms VALUES ('', '12', 3, 3);
INSERT INTO navkg.terms VALUES ('', '2', 0, 1);
INSERT INTO navkg.terms VALUES ('', '20', 1, 0);
INSERT INTO navkg.terms VALUES ('', '2026', 3, 3);
INSERT INTO navkg.terms VALUES ('', '236zrkrp', 1, 0);
INSERT INTO navkg.terms VALUES ('', '24', 1, 0);
INSERT INTO navkg.terms VALUES ('', '25', 0, 1);
INSERT INTO navkg.terms VALUES ('', '25t12', 2, 2);
INSERT INTO navkg.terms VALUES ('', '2999', 0, 1);
INSERT INTO navkg.terms VALUES ('', '2f2kz9jn', 1, 0);
INSERT INTO navkg.terms VALUES ('', '3', 1, 0);
INSERT INTO navkg.terms VALUES ('', '33', 1, 2);
INSERT INTO navkg.terms VALUES ('', '33.368z', 0, 1);
INSERT INTO navkg.terms VALUES ('', '33.538z', 0, 1);
INSERT INTO navkg.terms VALUES ('', '33.801z', 1, 0);
INSERT INTO navkg.terms VALUES ('', '34', 1, 0);
INSERT INTO navkg.terms VALUES ('', '34.406z', 1, 0);
INSERT INTO navkg.terms VALUES ('', '35', 1, 0);
INSERT INTO navkg.terms VALUES ('', '368z', 0, 1);
INSERT INTO navkg.terms VALUES ('', '3bbpq98p', 1, 0);
INSERT INTO navkg.terms VALUES ('', '406z', 1, 0);
INSERT INTO navkg.terms VALUES ('', '423gv9', 0, 1);
INSERT INTO navkg.terms VALUES ('', '5', 0, 1);
INSERT INTO navkg.terms VALUES ('', '538z', 0, 1);
INSERT INTO navkg.terms VALUES ('', '55', 2, 2);
INSERT INTO navkg.terms VALUES ('', '598c2c37', 1, 0);
INSERT INTO navkg.terms VALUES ('', '5scjxb', 1, 1);
INSERT INTO navkg.terms VALUES ('', '6kr46n', 1, 3);
INSERT INTO navkg.terms VALUES ('', '7', 0, 1);
INSERT INTO navkg.terms VALUES ('', '79d9t6q2', 1, 0);
INSERT INTO navkg.terms VALUES ('', '7d05e763', 1, 0);
INSERT INTO navkg.terms VALUES ('', '7ffs6gzx', 1, 0);
INSERT INTO navkg.terms VALUES ('', '7g2b8qm9', 1, 0);
INSERT INTO navkg.terms VALUES ('', '801z', 1, 0);
INSERT INTO navkg.terms VALUES ('', '8b88adc510e6', 1, 0);
INSERT INTO navkg.terms VALUES ('', '8vhxj68r', 1, 0);
INSERT INTO navkg.terms VALUES ('', '9', 0, 1);
INSERT INTO navkg.terms VALUES ('', '9b2pqhjp', 1, 0);
INSERT INTO navkg.terms VALUES ('', '9g9mvv5k', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^1', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^12', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^2', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^20', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^24', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^35', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^6kr46n', 0, 2);
INSERT INTO navkg.terms VALUES ('', '^a', 7, 0);
INSERT INTO navkg.terms VALUES ('', '^above', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^add', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^after', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^against', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^alga', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^any', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^approv', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^are', 3, 0);
INSERT INTO navkg.terms VALUES ('', '^area', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^as', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^at', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^barrel', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^bed', 2, 2);
INSERT INTO navkg.terms VALUES ('', '^before', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^below', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^bit', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^board', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^bolt', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^broker', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^build', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^by', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^c', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^cabl', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^chang', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^chart', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^chatter', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^clay', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^clear', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^climat', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^clog', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^compost', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^control', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^convert', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^count', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^csv', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^cut', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^dashboard', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^day', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^daylight', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^deliv', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^depend', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^descal', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^door', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^dri', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^duti', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^each', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^empti', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^everi', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^except', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^fan', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^feed', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^filter', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^firmwar', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^fit', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^five', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^fix', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^flash', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^float', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^for', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^from', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^frost', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^full', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^germin', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^get', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^greenhous', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^grit', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^guy', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^harvest', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^has', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^heat', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^hide', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^hold', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^hous', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^hysteresi', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^ignor', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^impel', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^in', 6, 0);
INSERT INTO navkg.terms VALUES ('', '^is', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^it', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^its', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^japanes', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^keep', 3, 0);
INSERT INTO navkg.terms VALUES ('', '^kelvin', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^label', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^layout', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^leav', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^ledger', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^lid', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^lift', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^lite', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^litr', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^lowest', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^mach', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^main', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^mast', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^metr', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^millilitr', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^minut', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^moistur', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^moonlight', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^mosquito', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^mount', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^mqtt', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^must', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^narrow', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^never', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^nineti', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^no', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^nois', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^noon', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^nozzl', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^of', 0, 2);
INSERT INTO navkg.terms VALUES ('', '^offlin', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^on', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^one', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^only', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^open', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^over', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^overheat', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^pane', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^plot', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^polylin', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^power', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^pressur', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^printer', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^publish', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^push', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^rain', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^read', 5, 0);
INSERT INTO navkg.terms VALUES ('', '^reject', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^relay', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^report', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^roof', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^run', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^save', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^second', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^seedl', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^shade', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^shut', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^slug', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^solenoid', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^speed', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^spreadsheet', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^sq', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^sqlite', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^squar', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^stall', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^steadi', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^stick', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^store', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^strand', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^tank', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^tap', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^task', 0, 2);
INSERT INTO navkg.terms VALUES ('', '^telemetri', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^temperatur', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^the', 24, 4);
INSERT INTO navkg.terms VALUES ('', '^thermostat', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^threshold', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^through', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^timet', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^to', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^tray', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^turn', 0, 2);
INSERT INTO navkg.terms VALUES ('', '^two', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^under', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^unit', 2, 0);
INSERT INTO navkg.terms VALUES ('', '^use', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^vent', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^volum', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^water', 0, 3);
INSERT INTO navkg.terms VALUES ('', '^weather', 0, 1);
INSERT INTO navkg.terms VALUES ('', '^week', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^whitewash', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^whole', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^wire', 1, 1);
INSERT INTO navkg.terms VALUES ('', '^without', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^work', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^worm', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^write', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^室', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^温', 1, 0);
INSERT INTO navkg.terms VALUES ('', '^温室', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'a', 10, 3);
INSERT INTO navkg.terms VALUES ('', 'above', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'ac33977d', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'accept', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'add', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'adr', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'after', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'against', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'alga', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'and', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'any', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'approv', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'are', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'area', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'as', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'at', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'b5wrqh3j', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'b8t8rwv3', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'barrel', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'bed', 3, 3);
INSERT INTO navkg.terms VALUES ('', 'before', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'below', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'bit', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'board', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'bolt', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'bom', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'booster', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'broker', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'build', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'burst', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'by', 2, 1);
INSERT INTO navkg.terms VALUES ('', 'c', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'cabl', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'chang', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'chart', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'chatter', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'choos', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'clamp', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'claud', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'clay', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'clear', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'climat', 5, 1);
INSERT INTO navkg.terms VALUES ('', 'clog', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'coil', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'compost', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'config', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'context', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'continu', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'continuingwork', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'control', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'convert', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'cost', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'count', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'cp1252', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'criteria', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'crlf', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'csv', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'cut', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'd775a0669a72', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'd8pk657t', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'dashboard', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'date', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'day', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'daylight', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'decis', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'deliv', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'depend', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'descal', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'diod', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'doc', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'door', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'drain', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'dri', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'drop', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'dusk', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'duti', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'e3b0', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'e3b0c4', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'e3b0c44298fc', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'each', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'east', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'empti', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'everi', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'except', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'fail', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'failur', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'fan', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'feed', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'file', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'filter', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'firmwar', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'fit', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'five', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'fix', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'flash', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'float', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'flush', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'flyback', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'for', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'fresh', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'freshstart', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'from', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'frost', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'full', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'g2nsmkgz', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'germin', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'get', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'glasshous', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'gmzw8t', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'go', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'goal', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'greenhous', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'grit', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'guid', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'guy', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'h3fxgsmt', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hand', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'harvest', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'has', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'header', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'heat', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hide', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hjvr67wn', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hold', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hous', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'how', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'hsbkjnn5', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'hysteresi', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'ignor', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'impel', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'in', 6, 0);
INSERT INTO navkg.terms VALUES ('', 'irrig', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'is', 3, 1);
INSERT INTO navkg.terms VALUES ('', 'it', 1, 3);
INSERT INTO navkg.terms VALUES ('', 'its', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'j4hbdnsm', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'japanes', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'java', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'jqk9h2tr', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'jrrr6szw', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'js', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'jvm', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'keep', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'kelvin', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'krgj4hh9', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'label', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'layout', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'learn', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'leav', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'ledger', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'lib', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'lid', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'lift', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'limit', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'lite', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'litr', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'lock', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'lowest', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'mach', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'main', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'mast', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'md', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'mem', 39, 0);
INSERT INTO navkg.terms VALUES ('', 'metr', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'millilitr', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'minut', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'moistur', 2, 1);
INSERT INTO navkg.terms VALUES ('', 'moonlight', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'mosquito', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'mount', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'mqtt', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'must', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'mw83ccdj', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'n3wbqqx4', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'narrow', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'need', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'never', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'next', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'nineti', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'no', 2, 1);
INSERT INTO navkg.terms VALUES ('', 'nois', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'noon', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'nozzl', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'nv2hj3pq', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'of', 0, 3);
INSERT INTO navkg.terms VALUES ('', 'offlin', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'on', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'one', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'only', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'open', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'option', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'out', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'over', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'overheat', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'pane', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'parquet', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'part', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'pbs2gbdw', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'pg4rt8wb', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'plot', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'polylin', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'power', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'pressur', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'prime', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'printer', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'probe', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'publish', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'pump', 3, 1);
INSERT INTO navkg.terms VALUES ('', 'purpos', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'push', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'pvgxh4xr', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'py', 6, 1);
INSERT INTO navkg.terms VALUES ('', 'qq6fjnsm', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'radio', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'rain', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'rate', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'rb', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'rdmx4fqk', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'read', 6, 0);
INSERT INTO navkg.terms VALUES ('', 'readm', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'reason', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'reject', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'relay', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'report', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'rins', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'roof', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'rs', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'run', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'safeti', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'save', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'schedul', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'second', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'see', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'seedl', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'shade', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'short', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'shut', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'slug', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'solenoid', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'sop', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'spare', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'speed', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'spreadsheet', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'sq', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'sqlite', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'squar', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'src', 7, 1);
INSERT INTO navkg.terms VALUES ('', 'stall', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'start', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'status', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'steadi', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'step', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'stick', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'store', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'strand', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'success', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'sys', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'system', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'tank', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'tap', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'task', 2, 4);
INSERT INTO navkg.terms VALUES ('', 'technic', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'telemetri', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'tell', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'temperatur', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'that', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'the', 26, 5);
INSERT INTO navkg.terms VALUES ('', 'them', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'thermostat', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'this', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'threshold', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'through', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'timet', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'tjkkt54p', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'to', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'tool', 2, 1);
INSERT INTO navkg.terms VALUES ('', 'tore', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'tray', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'tri', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'ts', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'turn', 0, 2);
INSERT INTO navkg.terms VALUES ('', 'two', 3, 0);
INSERT INTO navkg.terms VALUES ('', 'uber', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'under', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'unit', 2, 0);
INSERT INTO navkg.terms VALUES ('', 'upkeep', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'use', 2, 1);
INSERT INTO navkg.terms VALUES ('', 'utf16', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'v4kkjjcv', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'valv', 6, 1);
INSERT INTO navkg.terms VALUES ('', 'vbw5cq76', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'vent', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'volum', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'water', 1, 4);
INSERT INTO navkg.terms VALUES ('', 'way', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'weather', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'web', 4, 0);
INSERT INTO navkg.terms VALUES ('', 'week', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'wgw6m6n8', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'when', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'whitewash', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'whole', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'why', 0, 1);
INSERT INTO navkg.terms VALUES ('', 'wire', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'without', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'work', 1, 2);
INSERT INTO navkg.terms VALUES ('', 'worm', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'write', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'writer', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'x76sssw3', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'yaml', 1, 1);
INSERT INTO navkg.terms VALUES ('', 'z2gd2bgt', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'zone', 1, 0);
INSERT INTO navkg.terms VALUES ('', 'zwbwgb56', 0, 1);
INSERT INTO navkg.terms VALUES ('', '室', 1, 0);
INSERT INTO navkg.terms VALUES ('', '温', 1, 0);
INSERT INTO navkg.terms VALUES ('', '温室', 1, 0);


--
-- Data for Name: version; Type: TABLE DATA; Schema: navkg; Owner: -
--

INSERT INTO navkg.version VALUES (1);


--
-- Name: notes notes_pkey; Type: CONSTRAINT; Schema: navkg; Owner: -
--

ALTER TABLE ONLY navkg.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (project, id, kind);


--
-- Name: projects projects_pkey; Type: CONSTRAINT; Schema: navkg; Owner: -
--

ALTER TABLE ONLY navkg.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (project);


--
-- Name: terms terms_pkey; Type: CONSTRAINT; Schema: navkg; Owner: -
--

ALTER TABLE ONLY navkg.terms
    ADD CONSTRAINT terms_pkey PRIMARY KEY (project, term);


--
-- Name: notes_by_kind; Type: INDEX; Schema: navkg; Owner: -
--

CREATE INDEX notes_by_kind ON navkg.notes USING btree (kind, type);


--
-- Name: notes_by_word; Type: INDEX; Schema: navkg; Owner: -
--

CREATE INDEX notes_by_word ON navkg.notes USING gin (words) WITH (gin_pending_list_limit='256');


--
-- PostgreSQL database dump complete
--


