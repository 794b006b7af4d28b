/** An event stream that calls `alive` at each arrival, even of a keep-alive. */
export function watched(response: Response, alive: () => void): Response {
  const noticeBytes = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, output) {
      alive();
      output.enqueue(bytes);
    },
    // An event counts only once a blank line ends it, and some servers leave out the last.
    flush: (output) => output.enqueue(new TextEncoder().encode('\n\n')),
  });
  return new Response(response.body?.pipeThrough(noticeBytes));
}
