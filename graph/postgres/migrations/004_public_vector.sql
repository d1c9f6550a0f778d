-- The first script that needed pgvector could make it in this schema, where other programs do not look for it.
do $$
begin
    if exists (select from pg_extension where extname = 'vector' and extnamespace = 'yore'::regnamespace) then
        alter extension vector set schema public;
    end if;
exception when insufficient_privilege or invalid_schema_name then
    null;
end
$$;
