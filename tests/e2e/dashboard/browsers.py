"""Driving headless Chromium and Firefox."""

import json
import os
import shutil
import socket
import subprocess

from harness import PATIENCE, wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

DESKTOP = (1200, 1000)
PHONE = (360, 740)


def start_chromium():
    options = webdriver.ChromeOptions()
    for flag in ["--headless=new", "--disable-gpu", "--disable-dev-shm-usage",
                 "--window-size=1400,1200"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.set_capability("acceptInsecureCerts", True)  # A data directory's is self-signed.
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """What Chromium shows."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def resize(self, width, height):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def visit(self, url):
        """Clears the last page first, so that nothing of it can be mistaken for the next."""
        self.run("document.querySelector('main')?.replaceChildren()")
        self.driver.refresh() if url == self.driver.current_url else self.driver.get(url)

    def open(self, url):
        self.visit(url)
        self.settle()

    def settle(self):
        wait_until(lambda: self.run("return Boolean(document.querySelector('main .stack > *')) && "
                                    "!document.querySelector('.loading')"), "the page")

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector)

    def rows(self, within="main"):
        return self.run("return [...document.querySelectorAll(arguments[0] + ' tbody tr')]"
                        ".map((row) => [...row.cells].map((cell) => cell.textContent))", within)

    def column(self, heading):
        return self.texts(f"td[data-label='{heading}']")

    def tiles(self):
        return dict(zip(self.texts(".tiles dt"), self.texts(".tiles dt + dd")))

    def count(self, selector):
        return len(self.texts(selector))

    def shows(self, text, within="main"):
        wait_until(lambda: any(text in found for found in self.texts(within)), repr(text))

    def address_has(self, text):
        wait_until(lambda: text in self.driver.current_url, f"{text} in the address")

    def find(self, selector):
        return wait_until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)[0]

    def control(self, text):
        path = f"//*[self::a or self::button][normalize-space()='{text}']"
        return wait_until(lambda: self.driver.find_elements(By.XPATH, path), text)[0]

    def click(self, text):
        self.control(text).click()

    def click_cell(self, name):
        self.find(f".spot[aria-label={name}]").click()

    def fill(self, **values):
        for name, value in values.items():
            element = self.find(f"main [name={name}]")
            if element.tag_name == "select":
                Select(element).select_by_value(value)
            else:
                element.send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, str(value))

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def mouse(self, kind, x, y, **more):
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent",
                                    {"type": kind, "x": x, "y": y, **more})

    def box(self, element):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", element)

    def is_on_screen(self, selector):
        box = self.box(self.find(selector))
        return box["top"] >= 0 and box["bottom"] <= self.run("return innerHeight")

    def series(self):
        """For each chart, its series."""
        return self.run("return [...document.querySelectorAll('canvas')].map((canvas) =>"
                        "Chart.getChart(canvas).data.datasets.map("
                        "({label, data, borderColor}) => ({label, data, borderColor})))")

    def plotted(self):
        """For each chart, the points of its first series."""
        return [chart[0]["data"] for chart in self.series()]

    def download(self, button, path):
        """Returns the text that the button saves there."""
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": str(path.parent)})
        self.click(button)
        return wait_until(lambda: path.exists() and path.read_text(), "the download")

    def enter_token(self, token):
        self.find("#token").click()
        self.find("dialog input").send_keys(token, Keys.ENTER)

    def sign_in(self, sumito):
        self.enter_token((sumito.data / "owner.token").read_text())
        self.shows("✓", within="#token")

    def intercept(self, wrapper):
        """`wrapper` is a JavaScript function of the real fetch and its two arguments."""
        self.run("window.realFetch = window.realFetch || window.fetch.bind(window);"
                 f"window.fetch = (url, options) => ({wrapper})(window.realFetch, url, options)")


class Firefox:
    """Speaks Marionette, Firefox's own protocol, since Debian has no geckodriver."""

    def __init__(self, profile):
        profile.mkdir()
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in {
                "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
                # Automation would otherwise lift the limit on changes of address.
                "dom.navigation.navigationRateLimit.count": 200}.items()))
        self.port_file = profile / "MarionetteActivePort"
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**os.environ, "HOME": str(profile)}, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)

    def connect(self):
        port = wait_until(lambda: self.port_file.exists() and self.port_file.read_text(), "Firefox")
        self.link = socket.create_connection(("127.0.0.1", int(port)), PATIENCE).makefile("rwb")
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b"".join(iter(lambda: self.link.read(1).strip(b":"), b""))
        return json.loads(self.link.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.link.write(b"%d:%s" % (len(message), message))
        self.link.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def visit(self, url):
        self.call("Navigate", url=url)

    def run(self, script):
        return self.call("ExecuteScript", script=script, args=[], sandbox=None)["value"]

    def press(self, *keys):
        actions = [{"type": "keyDown", "value": key} for key in keys]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])
        self.call("ReleaseActions")

    def close(self):
        self.process.kill()
        self.process.wait()
