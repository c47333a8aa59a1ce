import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { vendorSchemas } from "../support/generated-schemas.ts";
import { getSharedPath, readShared } from "../support/shared.ts";

// The suite serves its remote documents from localhost:1234. The metaschemas are remote too.
const needsRemoteDocument = ({ schema }) =>
  /localhost:1234|"\$ref":"https?:\/\/json-schema\.org/.test(JSON.stringify(schema));

test.each(["draft2020-12", "draft7"])(
  "generated validation passes 98% of the cases of the JSON Schema Test Suite for %s",
  async (draft) => {
    const groups = readdirSync(getSharedPath("json-schema-suite", draft))
      .flatMap((file) => readShared("json-schema-suite", draft, file))
      .filter((group) => !needsRemoteDocument(group));
    const inputSchemas = await vendorSchemas(groups.map(({ schema }) => schema));

    const failures = [];
    for (const [index, group] of groups.entries()) {
      await inputSchemas[index]?.jsonSchema;
      for (const { data, valid, description } of group.tests) {
        const result = await inputSchemas[index]?.validate({ value: data });
        if (result?.success !== valid) failures.push(`${group.description}: ${description}`);
      }
    }
    const caseCount = groups.flatMap(({ tests }) => tests).length;
    console.log(`${draft}: ${caseCount - failures.length} of ${caseCount} cases pass.`, failures);
    expect(failures.length / caseCount).toBeLessThanOrEqual(0.02);
  },
);
