import { expect, test } from "vitest";
import { searchTools } from "./search-tools.ts";

const createTools = (descriptions) =>
  Object.entries(descriptions).map(([name, description]) => ({ name, description, inputSchema: {} }));
const servers = [
  {
    server: "shop",
    tools: createTools({
      getInvoiceLines: "Get the lines of an invoice",
      getInvoice: "Get an invoice",
      deleteCustomer: "Delete a customer",
      createCustomer: "Create a customer",
      checkout: "Pay for the basket",
      查询天气: "查询城市的天气",
      korean: "도시의 날씨를 조회합니다",
      thai: "ดูสภาพอากาศของเมือง",
      fetchUrl: "Fetch a URL",
      readPath: "Read what is at a path",
      cancelRefund: "Cancel a refund",
      listRefunds: "List refunds",
      applyCoupon: "Apply a coupon",
      listCoupons: "List all coupons",
      getOrders: "Get orders",
      getOrder: "Get an order by its number",
      later: "Put off until later",
    }),
  },
  {
    server: "acme-crm",
    tools: createTools({ create_customer: "Create a customer", list_prs: "List PRs", résumé: "" }),
  },
];

test.each([
  ["get invoice", "getInvoice"],
  ["deleting customers", "deleteCustomer"],
  ["get rid of a client", "deleteCustomer"],
  ["delte custmoer", "deleteCustomer"],
  ["new customer in acme", "create_customer"],
  ["create_customer", "create_customer"],
  ["check out", "checkout"],
  ["pull requests", "list_prs"],
  ["resume", "résumé"],
  ["天气", "查询天气"],
  ["날씨", "korean"],
  ["อากาศ", "thai"],
  ["get https://shop.example/invoice/lines", "fetchUrl"],
  ["get ~/invoice/lines.txt", "readPath"],
  ["which refunds are there", "listRefunds"],
  ["which coupons were applied", "listCoupons"],
  ["show order", "getOrder"],
  ["list orders", "getOrders"],
  ["pay later", "checkout"],
  ["zebra", undefined],
  ["the", undefined],
])("%s finds %s", (query, name) => {
  expect(searchTools(query, servers, 1)[0]?.tool.name).toBe(name);
});

test("a tool whose summary the query covers ranks above one with a longer summary", () => {
  const tools = createTools({ first: "Rotate the key, log, certificate", second: "Rotate the key" });
  expect(searchTools("rotate key", [{ server: "vault", tools }], 1)[0].tool.name).toBe("second");
});

test.each([
  ["find invoice", "search_invoice"],
  ["add invoice", "create_invoice"],
  ["edit invoice", "update_invoice"],
])("%s prefers a tool with the same operation to one that mentions the verb", (query, name) => {
  const tools = createTools({
    delete_invoice: "Find, add or edit invoice",
    search_invoice: "Invoice by number",
    create_invoice: "Invoice from a template",
    update_invoice: "Invoice by number",
  });
  expect(searchTools(query, [{ server: "shop", tools }], 1)[0].tool.name).toBe(name);
});

const findFirstName = (query, descriptions) =>
  searchTools(query, [{ server: "acme", tools: createTools(descriptions) }], 1)[0]?.tool.name;

test.each([
  ["a one-way synonym matches", "mkdir", { create_file: "", create_directory: "" }, "create_directory"],
  ["a one-way synonym does not match in reverse", "directory", { mkdir: "" }, undefined],
  ["a related word matches", "banknote", { get_rule: "", get_cash: "" }, "get_cash"],
  ["a related word matches in reverse", "cash", { get_rule: "", get_banknote: "" }, "get_banknote"],
  ["a related phrase matches", "support request", { get_rule: "", get_ticket: "" }, "get_ticket"],
  ["a synonym outweighs a related word", "directory", { get_folder: "", get_path: "" }, "get_folder"],
  ["a noun is not stemmed to an unrelated verb", "settings", { set_color: "", get_config: "" }, "get_config"],
  ["an unstemmed noun matches its plural", "activity", { activate: "", activities: "" }, "activities"],
  ["a derived noun matches its verb", "subscription", { add: "", subscribe: "" }, "subscribe"],
  ["a file name is a value", "get invoice.json", { get_invoice: "", get_file: "" }, "get_file"],
  ["a host name is a value", "get invoice.com", { get_invoice: "", get_url: "" }, "get_url"],
  ["a channel name is a value", "get #invoice", { get_invoice: "", get_channel: "" }, "get_channel"],
  ["a phrase may contain an article", "file a bug", { upload_file: "", create_issue: "" }, "create_issue"],
  ["a particle may follow the object", "turn the rule off", { get_rule: "", disable_rule: "" }, "disable_rule"],
  ["a query without a verb prefers a read", "invoice", { delete_invoice: "", get_invoice: "" }, "get_invoice"],
  ["a plural prefers a list", "show bills", { get_invoice: "", list_invoice: "" }, "list_invoice"],
  ["a summary supplies the verb", "invoice", { invoice_b1: "Delete it", invoice_b2: "Get it" }, "invoice_b2"],
  ["a write is similar to a create", "upload invoice", { delete_invoice: "", create_invoice: "" }, "create_invoice"],
  ["the verb may follow the server name", "acme upload bill", { get_bill: "", create_bill: "" }, "create_bill"],
  ["a term of a tool counts once", "image photo album", { image: "", album: "", other: "Image" }, "album"],
  ["a resource outweighs a common verb", "get invoice", { get: "", invoice: "" }, "invoice"],
])("%s", (_title, query, descriptions, name) => {
  expect(findFirstName(query, descriptions)).toBe(name);
});

test("a word of another tool selects between two servers", () => {
  const createServer = (server, otherName) => ({ server, tools: createTools({ export_ledger: "", [otherName]: "" }) });
  const results = searchTools("export ledger zebra", [createServer("a", "yak"), createServer("b", "zebra")], 1);
  expect(results).toMatchObject([{ server: "b", tool: { name: "export_ledger" } }]);
});

test("a large catalog returns as many matches as the limit allows", () => {
  const tools = Array.from({ length: 400 }, (_, index) => ({
    name: `tool${index}`,
    description: `Invoice ${"text ".repeat(index % 150)}`,
    inputSchema: {},
  }));
  expect(searchTools("invoice", [{ server: "shop", tools }], 400)).toHaveLength(400);
  expect(searchTools("invoice", [{ server: "shop", tools }], Infinity)).toHaveLength(400);
});
