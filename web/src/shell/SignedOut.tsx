import type { VNode } from "preact";
import { Field } from "../parts/Dialog";
import { Loading, Problem } from "../parts/States";
import { isSigningIn, signIn, signInFault } from "../server/session";

export function SignedOut(): VNode {
  if (isSigningIn.value) {
    return (
      <main class="signed-out">
        <Loading />
      </main>
    );
  }
  return (
    <main class="signed-out stack">
      <img src="icon.svg" alt="" width={56} height={56} />
      <h1>Sign in to Keepstone</h1>
      <p>On the machine that holds your memory, run this. It opens a link that works once.</p>
      <pre>keepstone serve --open</pre>
      <Problem error={signInFault.value ?? undefined} />
      <form
        class="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn(new FormData(event.currentTarget).get("link") as string);
        }}
      >
        <Field label="Or paste a sign-in link">
          <input type="text" name="link" required autocomplete="off" spellcheck={false} />
        </Field>
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}
