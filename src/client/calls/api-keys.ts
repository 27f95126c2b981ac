import { checkOptions, refuseEmpty } from "../check-options.ts";
import {
  ApiKeysDocument,
  CreateApiKeyDocument,
  type CreateApiKeyVariables,
  type KeyFields,
  RevokeApiKeyDocument,
} from "../generated.ts";
import { present } from "../transport/errors.ts";
import type { Request } from "../transport/request.ts";

export type ApiKey = KeyFields;
export type ApiKeyInput = CreateApiKeyVariables;

export interface NewApiKey {
  apiKey: ApiKey;
  /** The secret is shown only in this answer. */
  secret: string;
}

export interface ApiKeyCalls {
  apiKeys(): Promise<ApiKey[]>;
  createApiKey(input: ApiKeyInput): Promise<NewApiKey>;
  /** False when there is no such key. */
  revokeApiKey(id: string): Promise<boolean>;
}

/**
 * These are not sent again after a lost answer: a repeat would make a second key, or report that the revoked one does
 * not exist.
 */
const once = { repeatable: false };

export function apiKeyCalls(request: Request): ApiKeyCalls {
  return {
    apiKeys: async () => (await request(ApiKeysDocument, {}, { repeatable: true })).apiKeys,
    async createApiKey(input) {
      refuseEmpty(
        checkOptions(input, ["name", "roles", "queues", "groups", "expiresAt"]),
        "queues",
        "groups",
      );
      return present((await request(CreateApiKeyDocument, input, once)).createApiKey);
    },
    revokeApiKey: async (id) => present((await request(RevokeApiKeyDocument, { id }, once)).revokeApiKey),
  };
}
