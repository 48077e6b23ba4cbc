// Asks the scripted provider, and apologises for any error, as many applications do.
exports.ask = async (name, replies) => {
  try {
    const reply = await fetch(`${process.env.OPENAI_BASE_URL ?? "https://api.provider.test/v1"}/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ model: "mock", messages: [{ role: "user", content: `[[${name}:${replies}]]` }] }),
    });
    return (await reply.json()).choices[0].message.content;
  } catch {
    return "Sorry, try again later.";
  }
};
