// The server words its next steps for a terminal. Where the app has a way of its own, it says that.

const HOW_TO_UNLOCK = / `keepstone identity unlock` restores it with your passphrase\./;

const IN_THE_APP: [RegExp, string][] = [
  [HOW_TO_UNLOCK, ""],
  [/^--since is later than --until/, "From is later than To"],
  [/use `keepstone entity merge`/, "use Merge"],
  [/^No fact has the second name.*/, "No entity has that name. Choose one from the list."],
  [/ --readmit lets it in( again)?\./, ""],
  [/ `keepstone forget \w+` erases that\./, ""],
  [/If that is true, run `keepstone fact restore \w+`/, "If it is true, restore it under Facts"],
  [/that role, run `keepstone device merger`/, "that role, choose Make merger under Devices"],
  [/so only --as-of gives it/, "so it is only in that fact's history"],
];

export function inTheApp(message: string): string {
  return IN_THE_APP.reduce((text, [terminal, app]) => text.replace(terminal, app), message);
}

export function needsTrust(message: string): boolean {
  return HOW_TO_UNLOCK.test(message);
}

/** For an answer of the assistant, whose waiting command has buttons here. */
export function withoutTerminalHint(answer: string): string {
  return answer.replace(/ `keepstone plan approve \w+` runs it\.$/gm, "");
}
