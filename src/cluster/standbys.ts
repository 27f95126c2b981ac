import { type Database, onlyRow } from "../db/database.ts";

// A role without pg_read_all_stats sees each standby's row, but with a null state.
const statement = {
  name: "count_standbys",
  text: `
    select case when count(*) = count(sync_state) then count(*) filter (where sync_state in ('sync', 'quorum')) end as standbys
    from pg_stat_replication`,
};

export async function synchronousStandbys(db: Database): Promise<number | null> {
  return onlyRow(await db.run<{ standbys: number | null }>(statement)).standbys;
}
