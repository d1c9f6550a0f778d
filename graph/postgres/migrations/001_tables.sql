-- Times are microseconds since 1970, and keys are 64-bit hashes less 2^63, both as bigint. Text that users chose is
-- bytea, which takes any byte and sorts by bytes. The column detail holds a row as graph/internal/codec lays it out.

create table head (
    single     boolean primary key default true check (single),
    format     integer not null, -- how many migrations have run
    store      text    not null default '',
    generation integer not null default 0,
    rules      integer not null default 0,
    seq        bigint  not null default 0,
    gaps       bigint  not null default 0,
    clock      bigint  not null default 0,
    known      bigint  not null default 0,
    written    boolean not null default false
);
insert into head (format) values (1);

create table tokens (
    id        text primary key,
    hash      bytea       not null unique, -- SHA-256 of the secret
    holder    text        not null,
    reads     text[]      not null,
    writes    text[]      not null,
    read_only boolean     not null,
    issued    timestamptz not null default now(),
    issuer    text        not null,
    revoked   timestamptz,
    revoker   text        not null default ''
);

create table scopes (
    id     serial primary key,
    name   text collate "C" not null unique,
    detail bytea -- null until the scope has a row
);

-- Every table below has the column scope, by which access is checked and a scope is replaced.

create table log (
    seq     bigint primary key,
    scope   integer not null,
    version integer not null,
    type    bytea   not null,
    known   bigint  not null,
    clock   bigint  not null,
    store   bytea   not null,
    author  bytea   not null,
    body    bytea   not null -- JSON, byte for byte
);
create index on log (scope, seq);

create table pending (
    seq     bigint primary key,
    scope   integer not null,
    failure bytea   not null
);
create index on pending (scope, seq);

-- A view is tested against beliefs: for each, four numbers: known from, known until, valid from, valid until.
-- It returns the valid time as {from, until} if that is in view, and else null.
create function in_view(beliefs bigint[], known_at bigint, as_of bigint, any_time boolean) returns bigint[]
language plpgsql immutable parallel safe as $$
begin
    known_at := least(known_at, 9223372036854775806); -- what is still believed is known until one later
    for i in reverse cardinality(beliefs) - 3 .. 1 by 4 loop
        if beliefs[i] <= known_at and known_at < beliefs[i + 1] then
            return case when any_time or beliefs[i + 2] <= as_of and as_of < beliefs[i + 3]
                then beliefs[i + 2 : i + 3] end;
        end if;
    end loop;
    return null;
end
$$;

create table passages (
    scope   integer  not null,
    num     bigint   not null,
    beliefs bigint[] not null,
    detail  bytea    not null,
    primary key (scope, num)
);

create table facts (
    scope     integer  not null,
    num       bigint   not null,
    id        bigint   not null,
    subject   bigint   not null,
    object    bigint   not null,
    start     bigint   not null,
    until     bigint, -- as is believed now; null if the fact no longer is
    predicate bytea    not null,
    beliefs   bigint[] not null,
    detail    bytea    not null,
    primary key (scope, num)
);
-- The edges. With -scope, a statement fits either these or the primary key. Else, in a scope that its statistics take
-- for small, the planner might search the wrong index by scope alone. With what they include, a hop reads no row.
create index edges_out on facts (subject, (-scope), predicate, start, id) include (scope, num, object, until);
create index edges_in on facts (object, (-scope), predicate, start, id) include (scope, num, subject, until);

create table episodes (
    scope  integer not null,
    id     bytea   not null,
    detail bytea   not null,
    primary key (scope, id)
);

-- The statements of each slot (entity, side, predicate, context), from which its facts follow.
create table pages (
    scope     integer not null,
    side      integer not null,
    entity    bigint  not null,
    context   bigint  not null,
    lane      bigint  not null,
    start     bigint  not null,
    predicate bytea   not null,
    detail    bytea   not null,
    primary key (scope, entity, side, predicate, context, lane, start)
);

-- A row may be repeated: looking for it first would double the cost of the busiest table.
create table tags (
    key   bigint  not null,
    num   bigint  not null,
    scope integer not null
);
create index on tags (scope, key);
alter table tags replica identity full; -- or a database that publishes its changes would refuse a purge
