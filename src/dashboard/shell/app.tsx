import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Client, createClient } from "../../client/index.ts";
import { hasCode } from "../../model/errors.ts";
import { setServerTime } from "../api/clock.ts";
import { StatusDocument } from "../api/generated.ts";
import { read } from "../api/read.ts";
import { endpoint, SessionContext } from "../api/session.ts";
import { refreshAll, usePoll } from "../api/use-poll.ts";
import type { Viewer } from "../api/viewer.ts";
import { OpenDialog } from "../forms/dialog-button.tsx";
import { Problem } from "../parts/problem.tsx";
import { KeyPrompt } from "./key-prompt.tsx";
import { Notices } from "./notices.tsx";
import { OutageBanner } from "./outage-banner.tsx";
import { Page } from "./page.tsx";
import { TopBar } from "./top-bar.tsx";

/** In session storage, so that the key survives a reload and goes with the tab. */
const keyItem = "ticketq.key";

export function App(): VNode {
  const [key, setKey] = useState(sessionStorage.getItem(keyItem) ?? "");
  const [tries, setTries] = useState(0);
  const [signOuts, setSignOuts] = useState(0);

  function changeKey(next: string): void {
    if (next) sessionStorage.setItem(keyItem, next);
    else {
      sessionStorage.removeItem(keyItem);
      // A notice may hold the secret of a new key.
      setSignOuts(signOuts + 1);
    }
    setKey(next);
    setTries((before) => before + 1);
  }

  return (
    <>
      <Connection key={tries} apiKey={key} onKey={changeKey} />
      <Notices key={`notices ${signOuts}`} />
    </>
  );
}

async function readViewer(client: Client, signal: AbortSignal): Promise<Viewer> {
  const { now, viewer } = await read(client, StatusDocument, {}, signal);
  setServerTime(now);
  return viewer;
}

function Connection({ apiKey, onKey }: { apiKey: string; onKey(key: string): void }): VNode {
  const client = useMemo(() => createClient({ url: endpoint, key: apiKey || undefined }), [apiKey]);
  useEffect(() => () => void client.close(), [client]);
  const [refused, setRefused] = useState(false);
  const {
    data: viewer,
    error,
    late,
  } = usePoll((signal) => readViewer(client, signal), { everyMs: 2000, paused: refused });
  useEffect(() => {
    if (hasCode(error, "UNAUTHENTICATED")) setRefused(true);
  }, [error]);

  const lost = Boolean(late) || hasCode(error, "UNAVAILABLE", "OVERLOADED");
  // The pages' subscriptions were lost too, and reading again starts them again.
  useEffect(() => (lost ? refreshAll : undefined), [lost]);
  const session = useMemo(
    () => viewer && { client, viewer, signIn: apiKey ? undefined : onKey },
    [client, JSON.stringify(viewer)],
  );

  if (hasCode(error, "UNAUTHENTICATED")) return <KeyPrompt refused={apiKey !== ""} onKey={onKey} />;
  return (
    <>
      <TopBar viewer={viewer} lost={lost} onSignOut={apiKey ? () => onKey("") : undefined} />
      <main tabIndex={-1}>
        {lost ? <OutageBanner apiKey={apiKey} /> : <Problem error={error} />}
        {session && (
          <SessionContext.Provider value={session}>
            <Page />
            <OpenDialog />
          </SessionContext.Provider>
        )}
      </main>
    </>
  );
}
