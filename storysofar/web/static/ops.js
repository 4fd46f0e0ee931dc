import { onAsk } from "./ask.js";
import { refresh } from "./fresh.js";

onAsk(refresh);
