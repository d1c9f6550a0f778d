-- How many failures of a model are held against the text. After a few, it is not tried again unasked.
alter table pending add column tries integer not null default 0;
