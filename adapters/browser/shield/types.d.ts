// The types that the shield's scripts share. Only the type checker reads this.

/** Any element of a page, with what only some kinds have. */
type Part = Element &
  Partial<
    Pick<HTMLInputElement, "checked" | "focus" | "form" | "innerText" | "isContentEditable" | "labels" | "name"> &
      Pick<HTMLInputElement, "type" | "value"> &
      Pick<HTMLSelectElement, "options" | "selectedOptions">
  >;

/** What u1z has seen, and may then press. */
type Aim = { pressed: Part[]; labels: string[]; typing?: boolean; signingIn?: boolean };

/** A press that was held back. */
type Press = { element: Part; replay: () => void };

/** A request from u1z. */
type Ask = {
  do: string;
  at?: string;
  option?: string;
  force?: boolean;
  down?: boolean;
  login?: string | null;
  secret?: string;
};

interface WindowEventMap {
  "u1z-ask": CustomEvent<string>;
  "u1z-answer": CustomEvent<string>;
}
