export const MAX_SCHEMA_LEVELS = 128;
