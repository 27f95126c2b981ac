import { isUtf8 } from "node:buffer";
import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";

/** Output that is JSON is that value. Any other is text, without its last line break. */
export function resultOf(output: Buffer, asText: boolean): unknown {
  if (!isUtf8(output)) throw new Error("The output is not UTF-8 text.");
  const text = new TextDecoder().decode(output).replace(/\r?\n$/, "");
  const result = asText ? text : jsonOrText(text);
  jsonText("result", result);
  return result;
}

function jsonOrText(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text === "" ? null : text;
  }
}
