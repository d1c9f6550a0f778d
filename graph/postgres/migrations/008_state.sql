-- What the servers note for each other, such as when one of them last dreamt.
create table state (
    name  text primary key,
    value bytea not null -- JSON
);
