import { render } from "preact";
import "@fontsource-variable/inter/wght.css";
import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/queues.css";
import "./styles/tickets.css";
import { App } from "./shell/app.tsx";

render(<App />, document.body);
