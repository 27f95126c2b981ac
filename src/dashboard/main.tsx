import { render } from "preact";
import "@fontsource-variable/inter/wght.css";
import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/forms.css";
import "./styles/layout.css";
import "./styles/tables.css";
import "./styles/queues.css";
import "./styles/tickets.css";
import "./styles/workflow.css";
import { App } from "./shell/app.tsx";
import { keepFocus } from "./shell/keep-focus.ts";

keepFocus();
render(<App />, document.body);
