// Keeps the operations page current, and refreshes it after each button's request.
import { onRequestButton } from "../shared/requests.js";
import { refresh } from "../shared/auto_refresh.js";

onRequestButton(refresh);
