-- The keyword index of a scope's passages, or of its facts, is a few segments, each of some consecutive documents.
create table keyword_indexes (
    scope    integer  not null,
    kind     smallint not null,
    docs     bigint   not null,
    length   bigint   not null, -- of all documents, in terms
    segments bigint[] not null, -- oldest first, each named by what docs was when it was written
    bases    bigint[] not null, -- for each segment, the number from which its postings count documents
    sizes    bigint[] not null, -- and how many documents it has
    primary key (scope, kind)
) with (fillfactor = 50);

-- A block holds a segment's postings for a range of terms. A row for each term would make writing many times slower.
create table keyword_blocks (
    scope    integer   not null,
    kind     smallint  not null,
    segment  bigint    not null,
    last     bigint    not null, -- the highest of terms
    terms    bigint[]  not null, -- hashes, ascending
    ends     integer[] not null, -- 0, then where each term's postings end
    postings integer[] not null, -- ascending for each term: 15 bits of document, 13 of its length, 3 of count - 1
    primary key (scope, kind, segment, last)
) with (toast_tuple_target = 8160);
alter table keyword_blocks alter terms set storage plain, alter ends set storage plain,
    alter postings set storage external;
