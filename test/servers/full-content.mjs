// The prompts and resources of full.mjs, and the content that its tools share.
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";

export const image = { type: "image", data: PNG, mimeType: "image/png" };
export const createText = (text) => ({ type: "text", text });
export const embedResource = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Embedded text." },
});
export const createForm = (message, properties) => ({
  method: "elicitation/create",
  params: { message, requestedSchema: { type: "object", properties } },
});

const createMessages = (...blocks) => ({ messages: blocks.map((content) => ({ role: "user", content })) });
const requireArguments = (...names) => names.map((name) => ({ name, required: true }));

export const prompts = {
  test_simple_prompt: { run: () => createMessages(createText("This is a simple prompt for testing.")) },
  test_prompt_with_arguments: {
    arguments: requireArguments("arg1", "arg2"),
    run: ({ arg1, arg2 }) => createMessages(createText(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  },
  test_prompt_with_embedded_resource: {
    arguments: requireArguments("resourceUri"),
    run: ({ resourceUri }) => createMessages(embedResource(resourceUri), createText("Please process the resource.")),
  },
  test_prompt_with_image: { run: () => createMessages(image, createText("Please analyze the image above.")) },
  test_input_required_result_prompt: {
    async run(_args, { requestInput }) {
      const responses = await requestInput({
        user_context: createForm("Which context?", { context: { type: "string" } }),
      });
      return createMessages(createText(JSON.stringify(responses)));
    },
  },
};

const contents = {
  "test://static-text": { mimeType: "text/plain", text: "This is the content of the static text resource." },
  "test://static-binary": { mimeType: "image/png", blob: PNG },
  "test://watched-resource": { mimeType: "text/plain", text: "Watched." },
};

export const resources = Object.keys(contents).map((uri) => ({ uri, name: uri, description: uri }));
export const resourceTemplates = [{ uriTemplate: "test://template/{id}/data", name: "data" }];

export function readResource(uri) {
  const id = /^test:\/\/template\/(\w+)\/data$/.exec(uri)?.[1];
  const content = id ? { mimeType: "application/json", text: JSON.stringify({ id }) } : contents[uri];
  if (!content) throw { code: -32002, message: "Resource not found", data: { uri } };
  return { contents: [{ uri, ...content }] };
}
