-- Writers to different scopes run side by side, so they cannot share the row of head. They count in sequences, which
-- no transaction holds. Of each counter, the higher of the row's value and the sequence's is in force.
create sequence last_seq minvalue 0;
create sequence last_clock minvalue 0;
create sequence last_known minvalue 0;

-- advance sets aside some numbers, as many stamps from first_clock on, and a knowledge time from first_known on, all in
-- one step. It returns the counters as they were.
create function advance(
    records integer, first_clock bigint, first_known bigint, out seq bigint, out clock bigint, out known bigint
) language plpgsql as $$
begin
    perform pg_advisory_xact_lock(2037346917, 2);
    select greatest(h.seq, s.last_value), greatest(h.clock, c.last_value), greatest(h.known, k.last_value)
    into seq, clock, known from yore.head h, yore.last_seq s, yore.last_clock c, yore.last_known k;
    perform setval('yore.last_seq', seq + records),
        setval('yore.last_clock', greatest(clock + 1, first_clock) + records - 1),
        setval('yore.last_known', greatest(known + 1, first_known));
    raise sqlstate 'YR000'; -- which gives the lock back before the transaction ends, and undoes no setval
exception when sqlstate 'YR000' then
    null;
end
$$;

-- A write that fails leaves its numbers unused, so only a count can show that the log has lost a record. The
-- column gaps of head stays, since an older yore reads it on its way to asking for an upgrade.
alter table scopes add records bigint not null default 0;
update scopes set records = (select count(*) from log where scope = id);
