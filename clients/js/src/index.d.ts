/**
 * Helpers for tests of LLM applications. All of them work under plain vitest or jest. Under
 * `llm-e2e run`, what a test checks, counts and asks for also reaches the run's reports.
 */

/**
 * A check as `llm-e2e check` takes it, such as `"basic"` or `"min_length=40"`, or checks by name,
 * such as `{ contains_any: ["refund", "return"], matches: /\b30 days/i }`.
 */
export type Check = string | Record<string, true | string | number | object>;

/** The result of one check on an answer. */
export interface Finding {
  name: string;
  passed: boolean;
  reason?: string;
  /** Set if the check failed through a system error, such as a judge that could not be reached. */
  kind?: string;
}

/** Throws unless the answer passes every check, by default `"basic"`. */
declare function requireChecks(answer: string | null | undefined, ...checks: Check[]): Finding[];
export { requireChecks as require };

/** Like `require`, but a check that fails is only a warning. */
export function prefer(answer: string | null | undefined, ...checks: Check[]): Finding[];

/** Gives the running test this many attempts, from 1 to 20. Call it before anything can fail. */
export function attempts(count: number): void;

/** Adds to the running attempt's token counts. */
export function tokens(input: number, output: number): void;

export interface RequestStats {
  /** Calls that gave a reply. */
  successful: number;
  /** Blank replies and errors. */
  failed: number;
  /** From 0 to 1. */
  successRate: number;
  /** How many of the latest requests, at most 100, the times cover. Each time includes its retries. */
  recent: number;
  meanSeconds: number;
  minSeconds: number;
  maxSeconds: number;
}

export interface RequesterOptions {
  /** The most calls for one request, the first included. By default LLM_RETRY_ATTEMPTS, or else 3. */
  maxCalls?: number;
  /** Called with a message before each retry. By default `console.warn`. */
  log?: (line: string) => void;
}

/** Sends a request again when the reply is blank, and for no other reason. */
export class Requester {
  constructor(options?: RequesterOptions);
  /** Gives the first reply that is not blank. An error from `call` comes back at once, as it is. */
  send(call: () => PromiseLike<string | null | undefined> | string | null | undefined): Promise<string>;
  stats(): RequestStats;
}

export interface WaitOptions<Execution> {
  /** Reads an execution's phase. By default, what `poll` returns is the phase. */
  phase?: (execution: Execution) => unknown;
  /** Phases that mean failure, besides those whose names say so. */
  failed?: unknown[];
  /** Milliseconds between polls; 500 by default. */
  interval?: number;
  /** Milliseconds until the wait gives up; 60,000 by default. */
  timeout?: number;
}

/**
 * Polls until an execution is in the phase `want`, and gives that execution. Running out of time
 * and an execution that failed are system errors. One that completes without having been seen in
 * `want` is a failed assertion.
 */
export function waitForPhase<Execution>(
  poll: () => PromiseLike<Execution> | Execution,
  want: unknown,
  options?: WaitOptions<Execution>,
): Promise<Execution>;
