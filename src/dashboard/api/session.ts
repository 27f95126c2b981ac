import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import type { Viewer } from "./viewer.ts";

export interface Session {
  client: Client;
  viewer: Viewer;
  /** Absent once a key is in use. */
  signIn: ((key: string) => void) | undefined;
}

export const endpoint: string = new URL("graphql", location.href).href;

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("There is no session yet.");
  return session;
}
