void import("./cached-main.ts").then(({ runDirectly }) => runDirectly("mcp-to-ai-sdk", process.argv.slice(2)));
