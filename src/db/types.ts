import pg from "pg";

const parsers = new pg.TypeOverrides();
const parseDate: (text: string) => Date = pg.types.getTypeParser(pg.types.builtins.TIMESTAMPTZ);

// Ids, positions and counts stay far below 2^53. Random 64-bit values are read as hex.
parsers.setTypeParser(pg.types.builtins.INT8, Number);
parsers.setTypeParser(pg.types.builtins.NUMERIC, Number);
parsers.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text: string) => parseDate(text).getTime());

export const types: pg.CustomTypesConfig = parsers;
