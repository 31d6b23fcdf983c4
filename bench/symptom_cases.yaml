# Programs that fail, by toolchain. @X is the thing that the error is about: `things` has the recorded one, then another.
# @F is a file's name, @N a number, @P a closed port on loopback and @H a hash; each differs on every run.
# `source` is saved as @F with the toolchain's suffix. `says` is a pattern for the fragment that a person would copy.
python:
  suffix: py
  run: python @F.py
  cases:
    - {things: [yamlx, tomlx], source: "import @X", says: No module.*, prose: the script dies with ModuleNotFoundError for yamlx}
    - {things: [user, user_id], source: "{}['@X']", says: "KeyError.*", prose: KeyError on user when the row is empty}
    - {things: [strip, lower], source: None.@X(), says: "'NoneType.*", prose: crashes because NoneType has no attribute strip}
    - {things: [settings.ini, data.csv], source: "import os; open(os.path.abspath('@X'))", says: No such.*, prose: start-up fails with FileNotFoundError for settings.ini}
    - {things: [orders, invoices], source: "import sqlite3; sqlite3.connect(':memory:').execute('select * from @X')", says: no such.*, prose: sqlite complains there is no such table as orders}
    - {things: [Mapping, Callable], source: from collections import @X, says: cannot import.*collections', prose: ImportError for Mapping from collections after the upgrade}
    - {things: [billing, mailer], source: "raise TimeoutError(f'@X job @H of {object()} gave up after @N.5s on 10.0.0.@N:@P')", says: billing job.*object at.*, prose: the billing job fails with a TimeoutError}
    - things: [ledger, search]
      source: "import socket\ntry: socket.create_connection(('127.0.0.1', @P))\nexcept OSError as e: raise RuntimeError('@X service is down') from e"
      says: \w+ service is down$
      prose: it says the ledger service is down
    - {things: [Decimal, Fraction], source: "import json; from decimal import *; from fractions import *; json.dumps(@X(@N))", says: Object of type \w+ is.*, prose: export fails because Decimal is not JSON serializable}
pytest:
  suffix: py
  run: python -m pytest -q -p no:cacheprovider @F.py
  cases:
    - {things: [db_session, client], source: "def test_a(@X): pass", says: fixture '.*, prose: pytest cannot find the db_session fixture when run alone}
    - {things: [total, discount], source: "def test_@X():\n  @X = @N\n  assert @X == 0", says: FAILED.*, prose: test_total fails on an assert}
    - {things: [factories, helpers], source: "import @X", says: No module.*, prose: collection fails with no module named factories}
    - {things: [currency, locale], source: "def test_a(tmp_path): raise ValueError(f'unknown @X in {tmp_path}')", says: unknown \w+ in /.*, prose: tests fail with an unknown currency ValueError}
pip:
  run: python -m pip install --no-index --disable-pip-version-check @X
  cases:
    - {things: [acme-core, acme-cli], says: No matching.*, prose: pip says there is no matching distribution for acme-core}
    - {things: [-r dev.txt, -r docs.txt], says: Could not open.*, prose: pip fails to open the requirements file dev.txt}
node:
  suffix: js
  run: node @F.js
  cases:
    - {things: [left-pad, left-trim], source: "require('@X')", says: Cannot find.*, prose: node crashes because it cannot find module left-pad}
    - {things: [map, length], source: "let a; a.@X", says: Cannot read.*, prose: throws a TypeError reading map of undefined}
    - {things: [window, document], source: "@X.title", says: \w+ is not defined, prose: rendering on the server fails with window not defined}
    - {things: [cert.pem, key.pem], source: "require('fs').readFileSync(__dirname + '/@X')", says: "ENOENT: .*", prose: the server dies with ENOENT on cert.pem}
    - {things: ["connect(@P, '127.0.0.1')", "createServer().listen(@P, '127.0.0.1', () => require('net').createServer().listen(@P, '127.0.0.1'))"], source: "require('net').@X", says: connect E.*, prose: node fails to connect with ECONNREFUSED}
    - {things: [zodx, yupx], source: "import('@X')", says: Cannot find.*, prose: fails with ERR_MODULE_NOT_FOUND for zodx}
gcc:
  suffix: c
  run: gcc -Werror @F.c
  cases:
    - {things: [zmq.h, uv.h], source: "#include <@X>", says: \w+\.h. No such.*, prose: the build fails because zmq.h is missing}
    - {things: [crc_init, crc_done], source: "int @X(); int main() { return @X(); }", says: undefined ref.*, prose: linking fails with an undefined reference to crc_init}
    - {things: [MAX_LEN, MIN_LEN], source: "int main() { return @X; }", says: \S+ undeclared, prose: gcc says MAX_LEN is undeclared}
    - {things: [width, depth], source: "struct box { int a; } b; int main() { return b.@X; }", says: has no member.*, prose: gcc complains that box has no member width}
git:
  run: git init -q . && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m @H && @X
  cases:
    - {things: [git checkout release, git checkout staging], says: pathspec.*, prose: git says pathspec release did not match}
    - {things: [git push upstream HEAD, git push fork HEAD], says: "'upstream.*", prose: git says upstream does not appear to be a repository}
    - {things: [touch .git/index.lock && git add ., git branch a && git branch a], says: Unable to.*, prose: git add fails because index.lock exists}
    - {things: [git show @H^, git cat-file -p @H], says: ambiguous.*, prose: git complains of an ambiguous argument and unknown revision}
shell:
  suffix: sh
  run: bash @F.sh
  cases:
    - {things: [protocx, bufx], source: "@X", says: "\\w+: command not found", prose: the script fails because the protocx command is not found}
    - {things: [API_HOST, API_USER], source: set -u; echo $@X, says: "\\w+: unbound.*", prose: deploy stops because API_HOST is unbound}
    - {things: [deploy.sh, seed.sh], source: touch @X; $PWD/@X, says: "\\w+.sh: Permission.*", prose: running deploy.sh gives permission denied}
    - {things: [dist, assets], source: ls $PWD/@X, says: cannot access.*, prose: ls says it cannot access dist}
mypy:
  suffix: py
  run: python -m mypy --cache-dir=../../mypy @F.py
  cases:
    - {things: [acmelib, otherlib], source: "import @X", says: 'Cannot find.*"', prose: mypy complains of a missing library stub for acmelib}
    - {things: [decode, append], source: "'a'.@X()", says: '"str" has no attribute "\w+"', prose: mypy says str has no attribute decode}
npm:
  run: echo '{"name":"app","version":"1.0.@N"}' > package.json && npm --offline --no-update-notifier --cache=cache @X
  cases:
    - {things: [run lint, run storybook], says: Missing script.*, prose: npm run lint fails with a missing script}
    - {things: [install ./ui.tgz, install ./api.tgz], says: "ENOENT: no.*", prose: npm install fails with ENOENT for ui.tgz}
tsc:
  suffix: ts
  run: tsc --noEmit --lib es5 --skipLibCheck @F.ts
  cases:
    - {things: [vitest, msw], source: "import a from '@X'", says: Cannot find module '\w+', prose: tsc fails with TS2307 for vitest}
    - {things: [email, phone], source: "({id: 1}).@X", says: Property.*exist, prose: tsc says property email does not exist}
make:
  suffix: mk
  run: make -f @F.mk
  cases:
    - {things: [schema.sql, proto.c], source: "all: @X", says: No rule.*, prose: make stops with no rule for schema.sql}
    - {things: [sphinxx, doxygenx], source: "all:\n\t@X", says: "\\w+: No such.*", prose: make fails because sphinxx is missing}
cargo:
  suffix: rs
  run: printf '[package]\nname="app"\nversion="0.1.@N"\nedition="2021"\n[[bin]]\nname="app"\npath="@F.rs"' > Cargo.toml && cargo run -q --offline
  cases:
    - {things: [serde, tokio], source: "use @X::Value; fn main() {}", says: unresolved import.*, prose: cargo fails with an unresolved import of serde}
    - {things: [config, buffer], source: "fn main() { let @X = String::new(); drop(@X); @X.len(); }", says: borrow of.*, prose: rustc complains about a borrow of moved config}
    - {things: [u32, bool], source: 'fn main() { let _a: @X = "a"; }', says: expected `.*, prose: the build fails with mismatched types where u32 is expected}
    - {things: [DB_NAME, DB_HOST], source: 'fn main() { std::env::var("@X").expect("@X is unset"); }', says: \w+ is unset.*, prose: it crashes saying DB_NAME is unset}
javac:
  suffix: java
  run: javac @F.java && java -cp . App
  cases:
    - {things: [Gson, Logger], source: "class App { @X a; }", says: "symbol: .*", prose: javac fails with cannot find symbol Gson}
    - {things: [org.junit, org.mockito], source: "import @X.Test; class App {}", says: package .*, prose: javac says package org.junit does not exist}
    - {things: [org.h2.Driver, org.pg.Driver], source: 'class App { public static void main(String[] a) throws Exception { Class.forName("@X"); } }', says: ClassNotFound.*, prose: throws ClassNotFoundException for org.h2.Driver}
psql:
  suffix: sql
  run: psql -X -v ON_ERROR_STOP=1 -f @F.sql "$DATABASE"
  cases:
    - {things: [accounts, account_roles], source: select * from @X;, says: relation.*, prose: psql says relation accounts does not exist}
    - {things: [tenant_id, owner_id], source: select @X from pg_class;, says: column.*, prose: the query fails because column tenant_id does not exist}
    - {things: [users, teams], source: "create temp table @X (id int primary key); insert into @X values (@N), (@N);", says: duplicate key.*, prose: seeding fails with a duplicate key on users_pkey}
perl:
  suffix: pl
  run: perl @F.pl
  cases:
    - {things: [Moosex, Plackx], source: use @X;, says: Can't locate \S+, prose: perl dies because it can't locate Moosex.pm}
    - {things: [render, parse], source: "@X();", says: Undefined sub\w+ \S+, prose: perl dies with undefined subroutine render}
