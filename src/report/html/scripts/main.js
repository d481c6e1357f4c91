// Builds the page from the data beside it. `report` is what -o json prints.

const VIEWS = { audit: auditView, capacity: capacityView, check: checkView, explain: explainView, simulate: simulateView,
                plan: planView, shadow: shadowView, verify: verifyView };

const data = JSON.parse(document.getElementById("data").textContent);
document.querySelector(".command").append(`, by the rules of Kubernetes ${data.report.kubernetesVersion}`);
fill(document.querySelector("main"), VIEWS[data.command](data));
