// Gives Midscene the task in the first argument, on this display. Its model is named in the environment.
const { agentFromComputer } = require("@midscene/computer");

agentFromComputer().then((agent) => agent.aiAct(process.argv[2]));
