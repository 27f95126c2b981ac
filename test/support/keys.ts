import { type Api, apiAt, type Data } from "./api.ts";

/** Creates a key through `admin`, and gives a caller that presents it to the replica at `url`. */
export async function withKey(admin: Api, key: object, url = admin.url) {
  const { apiKey, secret } = await admin.call(
    // Release 0.1 does not know `groups`.
    `mutation ($roles: [Role!]!, $queues: [String!], $expiresAt: DateTime ${"groups" in key ? "$groups: [String!]" : ""}) {
      createApiKey(name: "test", roles: $roles, queues: $queues, expiresAt: $expiresAt ${"groups" in key ? "groups: $groups" : ""}) {
        secret apiKey { id }
      }
    }`,
    key,
  );
  return { ...apiAt(url, secret), id: apiKey.id as string, secret: secret as string };
}

export const revoke = (admin: Api, id: string) =>
  admin.call("mutation ($id: ID!) { revokeApiKey(id: $id) }", { id });

export const codeOf = (result: Data): string | undefined => result.errors?.[0].extensions.code;

/** The results of an operation over SSE, as they come. */
export async function* overSse(api: Api, query: string, variables?: object): AsyncGenerator<Data> {
  const response = await api.post(JSON.stringify({ query, variables }), { accept: "text/event-stream" });
  let pending = "";
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + text).split("\n");
    pending = lines.pop()!;
    for (const line of lines) if (line.startsWith("data: {")) yield JSON.parse(line.slice(6));
  }
}

export async function first(results: AsyncIterable<Data>): Promise<Data> {
  for await (const result of results) return result;
}
