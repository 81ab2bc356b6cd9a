"""Chromium and Firefox behind one small driver. Playwright cannot drive Debian's Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

LAPTOP = (1280, 800)
PHONE = (390, 780)
# This notes whatever goes wrong on a page, from before its own scripts run.
WATCH = """() => {
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


def start(name, downloads):
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium")
        for flag in ("--headless", "--disable-background-networking"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        options.enable_bidi = True
        driver = webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr", "firefox")
        options.add_argument("--headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.viewableInternally.enabledTypes", "")
        options.enable_bidi = True
        driver = webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))
    driver.script.pin(WATCH)
    return driver


class Page:
    """A laptop is worked by keyboard alone, and a phone by pointing."""

    def __init__(self, driver, size, downloads):
        self.driver = driver
        self.size = size
        self.downloads = downloads
        viewport = dict(zip(("width", "height"), size, strict=True))
        driver.browsing_context.set_viewport(driver.current_window_handle, viewport=viewport)

    def open(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + address)
        return self

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        (found,) = self.all(selector)
        return found

    def texts(self, selector):
        return [each.get_attribute("textContent") for each in self.all(selector)]

    def text(self, selector):
        return " ".join(self.one(selector).text.split())

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", self.one(selector))

    def type(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, selector):
        is_there = "return document.activeElement.matches(arguments[0])"
        self.run("document.querySelector('#copy').focus()")
        self.run("document.querySelector('#all').focus()")
        for _ in range(80):
            if self.run(is_there, selector):
                return
            self.type(Keys.TAB)
        pytest.fail(f"the Tab key does not reach {selector}")

    def press(self, selector):
        if self.size == PHONE:
            self.one(selector).click()
        else:
            self.tab_to(selector)
            self.type(Keys.ENTER)

    def choose(self, group, words):
        labels = self.texts(f"#{group} label")
        place = next(place for place, label in enumerate(labels) if words in label)
        if self.size == PHONE:
            self.all(f"#{group} label")[place].click()
            return
        self.tab_to(f"#{group} input")
        for _ in labels:
            if not self.all(f"#{group} input")[place].is_selected():
                self.type(Keys.ARROW_DOWN)

    def wait_for(self, condition):
        return WebDriverWait(self.driver, 20, 0.05).until(lambda _: condition())
