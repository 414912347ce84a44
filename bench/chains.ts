const inletAndOutlet = `export default {
  inlet(body) { body.messages.unshift({ role: "system", content: "Be brief." }); return body; },
  outlet(body, ctx) { ctx.state.length = body.messages.at(-1).content.length; return body; },
};`;

const stream = `export default {
  stream(event) {
    for (const { delta } of event.choices) if (delta.content) delta.content = delta.content.replace("fox", "cat");
    return event;
  },
};`;

const pythonInletAndOutlet = `class Filter:
    def inlet(self, body):
        body["messages"].insert(0, {"role": "system", "content": "Be brief."})
        return body
    def outlet(self, body, __state__):
        __state__["length"] = len(body["messages"][-1]["content"])
        return body`;

const pythonStream = `class Filter:
    def stream(self, event):
        for choice in event["choices"]:
            if "content" in choice["delta"]:
                choice["delta"]["content"] = choice["delta"]["content"].replace("fox", "cat")
        return event`;

/** The filters that Sluice is measured with, by the name of their row. */
export const CHAINS: Record<string, string[]> = {
  "no filter": [],
  "TypeScript inlet and outlet": [inletAndOutlet],
  "TypeScript stream": [stream],
  "three TypeScript streams": [stream, stream, stream],
  "Python inlet and outlet": [pythonInletAndOutlet],
  "Python stream": [pythonStream],
};
