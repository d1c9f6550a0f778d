-- How often each holder of a token has opened something. Like a local store's counts, these are a cache of hashes, and
-- no part of the log.
create table uses (
    holder  text   not null,
    key     bigint not null,
    episode bigint not null, -- whose purge takes the row along
    count   bigint not null,
    last    bigint not null,
    primary key (holder, key)
);
