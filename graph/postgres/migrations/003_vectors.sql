-- No table has a type of pgvector, so all of them work without it. If it cannot be created here, an administrator may
-- do so at any time.
do $$
begin
    create extension if not exists vector;
exception when insufficient_privilege or feature_not_supported or undefined_file then
    null;
end
$$;

create table vector_spaces (
    scope      integer not null,
    space      bigint  not null, -- hash of name
    name       bytea   not null,
    dimensions integer not null,
    embedded   bigint  not null, -- how many passages
    primary key (scope, space)
);

create table vectors (
    scope integer not null,
    space bigint  not null,
    num   bigint  not null, -- of the passage
    text  bigint  not null,
    point bigint  not null,
    scale real    not null,
    primary key (scope, space, num)
);
create index on vectors (point, scope, space);

-- Points are named by their content, and so keep their place in an HNSW index when passages get new numbers.
create table points (
    scope       integer not null,
    space       bigint  not null,
    point       bigint  not null, -- hash of coordinates
    coordinates real[]  not null, -- whole numbers from -128 to 127
    primary key (scope, space, point)
) with (toast_tuple_target = 8160);
alter table points alter coordinates set storage external;
