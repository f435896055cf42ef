const { fork } = require("child_process");
const { once } = require("events");

(async () => {
  const child = fork(`${__dirname}/support/forked.js`, ["argument"]),
    closed = once(child, "close");
  const receive = async () => (await once(child, "message"))[0];
  console.log(await receive());
  child.send({ text: "a\nb", list: [1, null] });
  console.log(await receive());
  child.send("\u00e9".repeat(500000));
  console.log((await receive()).echo.length);
  child.send("bye");
  console.log(await closed, child.connected);
  child.send("late", error => console.log(error.code));
})();
