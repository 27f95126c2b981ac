import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { FormValues } from "../forms/form-values.ts";
import icon from "../icon.svg";
import { Problem } from "../parts/problem.tsx";

export function KeyPrompt({ refused, onKey }: { refused: boolean; onKey(key: string): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  return (
    <main>
      <form class="panel sign-in" onSubmit={(event) => onKey(new FormValues(event).text("key") ?? "")}>
        <img src={icon} alt="" width={32} height={32} />
        <h1>This server needs a key</h1>
        <p class="muted">
          Use <code>TICKETQ_ADMIN_KEY</code>, or a key with the role VIEWER or ADMIN. It is kept until you
          close this tab.
        </p>
        <label>
          API key
          <input ref={input} name="key" type="password" required autocomplete="current-password" />
        </label>
        <Problem error={refused && "The server refused that key. It may be mistyped, expired or revoked."} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
