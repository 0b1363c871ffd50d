// Asking the studio's server, and telling the user how it went.

import { byId } from "dom";

class Refusal extends Error {}

export function say(words, isProblem = false) {
  byId("status").textContent = words;
  byId("status").classList.toggle("problem", isProblem);
}

export async function ask(action, question = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const answer = await fetch(`/api/${action}`, request).then(
    (response) => (response.ok ? response.json() : { error: `The studio could not do that: ${response.statusText}` }),
    () => ({ error: "The studio's server does not answer. Start it again; your text is still here." }),
  );
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/** A listener that shows a refusal, and keeps its button from being pressed twice. */
export const guarded = (work) => async (event) => {
  const pressed = event?.currentTarget instanceof HTMLButtonElement ? event.currentTarget : {};
  pressed.disabled = true;
  try {
    await work(event);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message, true);
  } finally {
    pressed.disabled = false;
  }
};

export const on = (id, type, work) => byId(id).addEventListener(type, guarded(work));
