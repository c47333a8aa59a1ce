export const PROJECT_FILE = "mcpin.json";
export const LOCK_FILE = "tools.lock.json";
export const SKILL_FILE = "SKILL.md";
export const SKILL_SERVERS_FILE = "mcp.json";
