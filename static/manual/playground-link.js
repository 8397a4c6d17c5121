// Adds the way back to the site to the manual's menu bar. Every page is one folder below it.
const back = Object.assign(document.createElement("a"), { href: "../index.html", textContent: "Playground" });
back.style.cssText = "color: var(--links); line-height: var(--menu-bar-height)";
document.querySelector(".right-buttons")?.append(back);
