import { render } from "preact";
import { signInFromAddress } from "./server/session";
import { App } from "./shell/App";
import { installOfflineCopy } from "./shell/install";
import { listenToKeys } from "./shell/keys";

signInFromAddress();
addEventListener("hashchange", signInFromAddress);
listenToKeys();
render(<App />, document.getElementById("app") ?? document.body);
installOfflineCopy();
