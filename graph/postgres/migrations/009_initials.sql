-- For each segment, a set of the first bytes of its terms. Most of what a question looks up are its words' stems in other
-- languages, which begin with a mark, and this spares a segment that has none.
alter table keyword_indexes add initials bigint[];
update keyword_indexes set initials = array_fill(-1, array[cardinality(segments)]);
alter table keyword_indexes alter initials set not null;
