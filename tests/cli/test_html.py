"""-o html, in a real browser."""

import unittest

from browser import Browser
from offline import answer, controlled, crowd, deployment, node, pod, run, with_pods, zoned_nodes
from pools import member
from test_decision_log import V1

MARKUP = "</script></pre><!--<img src=x onerror=document.title=1>&amp;\"'"
CLUSTER = [*zoned_nodes(30, 3), *controlled([*crowd("n4", 60), *crowd("n5", 2, "1")])]
APPLY = [deployment("web", "3", replicas=2)]
COMMANDS = [["audit"], ["explain"], ["check"], ["simulate"], ["simulate", "--lose", "n1"], ["capacity"], ["plan"], ["simulate", "--roll", "n1"]]
OPEN_ALL = """(async () => {
  for (let closed; (closed = document.querySelector("details:not([open])")); ) {
    closed.open = true;
    await new Promise((done) => closed.addEventListener("toggle", done));
  }
})()"""


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, command, cluster, applied=None, *flags):
        done = run(command, cluster, applied, "-o", "html", *flags)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.browser.open(done.stdout)
        self.assertEqual((self.browser.problems, len(self.browser.requests)), ([], 1))
        return self.browser

    def test_the_audit_starts_at_the_node_with_the_error(self):
        page = self.show("audit", CLUSTER)
        self.assertEqual(page.texts("h1"), ["1 error and 1 warning"])
        self.assertEqual(page.texts(".zone-name"), ["z0 · 10 nodes · 0 pods", "z1 · 10 nodes · 60 pods", "z2 · 10 nodes · 2 pods"])
        self.assertEqual(page.evaluate("[...document.querySelectorAll('.cell.flagged')].map(c => c.ariaLabel)"), ["n4: 60"])
        self.assertRegex(page.texts(".readout")[0], "^n4.*PodPileUp")

    def test_markup_in_names_stays_text(self):
        odd = node(MARKUP, labels={"topology.kubernetes.io/zone": MARKUP})
        cluster = [odd, node("n1", taints=[{"key": MARKUP, "effect": "NoSchedule"}]), *crowd(MARKUP, 2),
                   *with_pods(deployment(MARKUP, "9"), [None])]
        for command, *flags in COMMANDS:
            with self.subTest(command):
                page = self.show(command, cluster, None if command == "audit" else APPLY, *flags)
                page.evaluate(OPEN_ALL)
                self.assertIn(MARKUP, page.texts("main")[0])
                self.assertEqual((page.texts("img"), page.evaluate("document.title"), page.problems), ([], f"berth {command}", []))

    def test_a_direction_override_in_a_name_is_spelt_out(self):
        cluster = [node("a\u202eb\U000e0041"), *crowd("a\u202eb\U000e0041", 2)]
        page = self.show("audit", cluster)
        self.assertIn(r"a\u202eb\U000e0041", page.texts("main")[0])
        self.assertNotIn("\u202e", page.evaluate("document.documentElement.outerHTML"))

    def test_without_scripts_it_shows_the_text_report(self):
        cluster = [node(MARKUP)]
        self.browser.call("Emulation.setScriptExecutionDisabled", value=True)
        self.addCleanup(self.browser.call, "Emulation.setScriptExecutionDisabled", value=False)
        self.assertEqual(self.show("audit", cluster).texts("main"), [run("audit", cluster, None).stdout])

    def test_the_policy_lets_nothing_else_in(self):
        html = run("audit", CLUSTER, None, "-o", "html").stdout
        self.browser.open(html.replace("<main>", "<script>document.title = 1</script><main>", 1))
        self.assertEqual(self.browser.evaluate("document.title"), "berth audit")
        self.assertIn("Content Security Policy", str(self.browser.problems))

    def test_it_works_by_keyboard(self):
        page = self.show("audit", CLUSTER)
        page.press("Tab", "ArrowRight")
        self.assertEqual(page.evaluate("document.querySelector('.cell.flagged').ariaLabel"), "n4: 0%")
        page.press("Tab")
        page.call("Input.insertText", text="n29")
        self.assertEqual((page.texts(".readout b"), len(page.texts(".cell:not(.dim)"))), (["n29"], 1))
        page.press("Tab")
        for key, name in [("Home", "n0"), ("ArrowRight", "n12"), ("PageDown", "n1"), ("ArrowDown", "n11"), ("End", "n8")]:
            page.press(key)
            self.assertEqual(page.texts(".readout b"), [name])
        page.press("Tab", "Enter")
        self.assertEqual(page.texts("details[open]"), [])

    def test_tables_sort_and_grow(self):
        page = self.show("audit", CLUSTER)
        nodes = "section:nth-last-of-type(2)"
        self.assertEqual((len(page.texts(f"{nodes} tbody tr")), page.texts(f"{nodes} td")[0]), (25, "n4"))
        for button in ("th:nth-child(3) button", ".more"):
            page.evaluate(f"document.querySelector('{nodes} {button}').click()")
        self.assertEqual((len(page.texts(f"{nodes} tbody tr")), page.texts(f"{nodes} td")[0]), (30, "n5"))

    def test_it_follows_light_and_dark(self):
        page = self.show("audit", CLUSTER)
        for scheme, is_lighter in (("dark", False), ("light", True)):
            page.prefer(scheme)
            ground, ink = page.evaluate("['backgroundColor', 'color'].map(p => +getComputedStyle(document.body)[p].match(/\\d+/))")
            self.assertGreater(ground - ink if is_lighter else ink - ground, 150)

    def test_a_large_cluster_costs_about_one_element_a_node(self):
        page = self.show("audit", zoned_nodes(5000, 5))
        self.assertEqual(len(page.texts(".cell")), 5000)
        self.assertLess(page.evaluate("document.querySelectorAll('*').length"), 6500)

    def test_explain_stacks_the_scores_of_its_json(self):
        page = self.show("explain", CLUSTER, [pod("new", "3")])
        [explained] = answer("explain", CLUSTER, [pod("new", "3")])["pods"]
        winner = next(each for each in explained["nodes"] if each["name"] == explained["node"])
        pieces = page.evaluate("[...document.querySelector('.stack').children].map(piece => +piece.title.match(/\\d+$/))")
        self.assertEqual((page.texts("td")[0], sum(pieces)), (winner["name"], winner["total"]))
        self.assertIn("Insufficient cpu", page.texts("td"))
        self.assertEqual(page.evaluate("document.querySelector('.cell.void').ariaLabel"), "n5: –")

    def test_check_shows_failures_and_where_the_pods_go(self):
        page = self.show("check", [node("n0")], APPLY)
        self.assertEqual((page.texts("h1"), page.texts(".cell")), (["The check fails"], ["n01"]))
        self.assertIn("fix: lower the cpu request", page.texts("details[open]")[0])

    def test_a_what_if_shows_the_nodes_before_and_after(self):
        cluster = [node("a"), node("b", "1"), *with_pods(deployment("web", "3", 1), ["a"]), pod("bare", nodeName="a")]
        page = self.show("simulate", cluster, None, "--drain", "a", "--add-nodes", "a=1")
        before, after = (page.texts(f".panes > :nth-child({pane}) .cell b") for pane in (1, 2))
        self.assertEqual((before, after), (["2", "–", "0"], ["0", "1", "0"]))
        self.assertEqual((page.texts(".cell.closed"), page.texts(".tile.error")), (["a0"], ["1Lost"]))

    def test_a_roll_and_a_plan_show_the_nodes_before_and_after(self):
        cluster = [member("a"), member("b"), *with_pods(deployment("web", "1", 2), ["a", "b"])]
        for flags, after in ((["simulate", "--roll", "a"], ["b", "general-new-1"]), (["plan"], ["a"])):
            page = self.show(flags[0], cluster, None, *flags[1:])
            names = "[...document.querySelectorAll('.panes > :nth-child({}) .cell:not(.void)')].map(c => c.ariaLabel.split(':')[0])"
            self.assertEqual([sorted(page.evaluate(names.format(pane))) for pane in (1, 2)], [["a", "b"], after])

    def test_capacity_shows_the_copies_on_each_node(self):
        page = self.show("capacity", [node("a", "7"), node("b")], APPLY)
        self.assertEqual((page.texts("h1"), page.texts(".cell")), (["3 more pods of Deployment/default/web fit."], ["a2", "b1"]))

    def test_explain_shows_the_scores_of_the_time_from_a_decision_log(self):
        page = self.show("explain", CLUSTER, None, f"--decision-log={V1}", "web-2")
        self.assertRegex(page.texts("summary")[0], "shop/web-2went to node-b at 2026-12-25T15:40:27")
        self.assertEqual(page.texts("td:first-child"), ["node-b", "node-a"])
