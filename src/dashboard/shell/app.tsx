import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { createClient } from "../../client/index.ts";
import { hasCode } from "../../model/errors.ts";
import { readOverview } from "../api/queues.ts";
import { endpoint, SessionContext } from "../api/session.ts";
import { usePoll } from "../api/use-poll.ts";
import { Problem } from "../parts/problem.tsx";
import { KeyPrompt } from "./key-prompt.tsx";
import { Page } from "./page.tsx";
import { Toast } from "./toast.tsx";
import { TopBar } from "./top-bar.tsx";

/** In session storage, so that the key survives a reload and goes with the tab. */
const keyItem = "ticketq.key";

export function App(): VNode {
  const [key, setKey] = useState(sessionStorage.getItem(keyItem) ?? "");
  const [tries, setTries] = useState(0);
  function changeKey(next: string): void {
    if (next) sessionStorage.setItem(keyItem, next);
    else sessionStorage.removeItem(keyItem);
    setKey(next);
    setTries(tries + 1);
  }
  return <Connection key={tries} apiKey={key} onKey={changeKey} />;
}

function Connection({ apiKey, onKey }: { apiKey: string; onKey(key: string): void }): VNode {
  const client = useMemo(() => createClient({ url: endpoint, key: apiKey || undefined }), [apiKey]);
  useEffect(() => () => void client.close(), [client]);
  const [refused, setRefused] = useState(false);
  const { data, error, late } = usePoll((signal) => readOverview(client, signal), {
    subject: "",
    everyMs: 1000,
    held: refused,
  });
  useEffect(() => {
    if (hasCode(error, "UNAUTHENTICATED")) setRefused(true);
  }, [error]);
  if (hasCode(error, "UNAUTHENTICATED")) return <KeyPrompt refused={apiKey !== ""} onKey={onKey} />;

  const lost = Boolean(late) || hasCode(error, "UNAVAILABLE", "OVERLOADED");
  return (
    <>
      <TopBar viewer={data?.viewer} lost={lost} onSignOut={apiKey ? () => onKey("") : undefined} />
      {lost && (
        <p class="banner" role="alert">
          The server is not answering, so this page may be out of date. Trying again…
        </p>
      )}
      <main tabIndex={-1} class={lost ? "stale" : undefined}>
        {!lost && <Problem error={error} />}
        {data && (
          <SessionContext.Provider value={{ client, viewer: data.viewer }}>
            <Page queues={data.queues} />
          </SessionContext.Provider>
        )}
      </main>
      <Toast />
    </>
  );
}
