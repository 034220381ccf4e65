// Changes a database that was there, and makes, copies and removes others.
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { DatabaseSync } = require(['node', 'sqlite'].join(':'));

const rows = (db) => JSON.stringify(db.prepare('select * from t').all());
const files = () => fs.readdirSync('.').filter((name) => name.includes('.db'));

const old = new DatabaseSync('old.db');
old.exec("delete from t where n = 1; vacuum; -- attach\n attach ':memory:' as m; select 'attach'");
old.exec('pragma temp_store = file; pragma cache_size = 1; create temp table big (b)');
old.exec('insert into big values (zeroblob(5000000))');
console.log(rows(old), path.basename(old.location()));
old.close();
console.log(rows(new DatabaseSync(pathToFileURL('old.db'), { readOnly: true })));

const made = new old.constructor('made.db', { open: false });
console.log(files());
made.open();
made.exec('pragma journal_mode = wal; create table t (n); insert into t values (7)');
console.log(files(), rows(new DatabaseSync(Buffer.from('made.db'))));
for (const end of ['', '-wal']) fs.copyFileSync(`made.db${end}`, `copy.db${end}`);
console.log(rows(new DatabaseSync('copy.db')));

fs.rmSync('old.db');
console.log(new DatabaseSync('old.db').prepare('select name from sqlite_master').all());
for (const [name, options] of [['none/x.db'], ['d'], ['absent.db', { readOnly: true }], [5]]) {
  try {
    new DatabaseSync(name, options ?? {}).exec('select 1');
  } catch (error) {
    console.log(error.message);
  }
}
console.log(files());
