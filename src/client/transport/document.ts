/** The text of an operation. The property exists only in the type, to carry its data and variables. */
export type Document<Data, Variables> = string & { readonly types?: (variables: Variables) => Data };

export interface Operation {
  query: string;
  variables: Record<string, unknown>;
}

export interface Answer<Data = unknown> {
  data?: Data | null;
  errors?: readonly { message: string; extensions?: Record<string, unknown> }[];
}
