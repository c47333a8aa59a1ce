import { join } from "node:path";

export const repositoryDirectory = join(import.meta.dirname, "../../..");

export const getServerPath = (fileName) => join(repositoryDirectory, "test/servers", fileName);
