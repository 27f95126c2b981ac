import { isUtf8 } from "node:buffer";
import { UnstorableResult } from "../../client/work/storable.ts";
import { parseExactly } from "../../model/exact-json.ts";
import { jsonText } from "../../model/json-text.ts";
import { messageOf } from "../common/output.ts";
import { maxOutputBytes } from "./run-program.ts";

/** Output that is JSON is that value. Any other is text, without its last line break. */
export function resultOf(output: Buffer, asText: boolean): unknown {
  if (output.length > maxOutputBytes)
    return new UnstorableResult(`The output is over ${maxOutputBytes} bytes.`);
  if (!isUtf8(output)) return new UnstorableResult("The output is not UTF-8 text.");
  const text = new TextDecoder().decode(output).replace(/\r?\n$/, "");
  const result = asText ? text : jsonOrText(text);
  try {
    jsonText("result", result);
    return result;
  } catch (error) {
    return new UnstorableResult(messageOf(error));
  }
}

function jsonOrText(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text === "" ? null : text;
  }
}
