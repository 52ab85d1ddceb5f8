"""A real browser window on a virtual X screen. Keys go in by the X server, and its pixels come out."""

import os
import subprocess
from contextlib import ExitStack, contextmanager

import numpy as np
from PIL import ImageGrab

SIZE_PX = (1280, 720)
_FIREFOX_PREFERENCES = """
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("full-screen-api.warning.timeout", 0);
user_pref("network.proxy.type", 0);
user_pref("termsofuse.bypassNotification", true);
"""
# Chromium converts to a display's profile only where it composites by GL.
WITH_P3_PROFILE = (
    "--force-color-profile=display-p3-d65",
    "--use-angle=swiftshader",
    "--ignore-gpu-blocklist",
    "--enable-unsafe-swiftshader",
)


class Desktop:
    def __init__(self, stack, program, folder):
        self._stack, self._program, self._folder, self._environment = stack, program, folder, None
        size = "{}x{}x24".format(*SIZE_PX)
        server = self._start("Xvfb", "-displayfd", "1", "-screen", "0", size, stdout=subprocess.PIPE)
        self._display = f":{server.stdout.readline().decode().strip()}"
        self._environment = os.environ | {"DISPLAY": self._display, "HOME": str(folder)}
        self._start("openbox")

    def open_chromium(self, link, *flags):
        quiet = ("--no-sandbox", "--test-type", "--no-first-run", "--no-proxy-server", "--start-maximized")
        self._start("chromium", f"--user-data-dir={self._folder}/chromium", *quiet, *flags, link)

    def open_firefox(self, link):
        (profile := self._folder / "firefox").mkdir()
        (profile / "user.js").write_text(_FIREFOX_PREFERENCES)
        self._start("firefox-esr", "--no-remote", "--profile", profile, link)

    def press(self, *keys):
        subprocess.run([self._program("xdotool"), "key", *keys], env=self._environment, check=True)

    def screenshot(self):
        return np.asarray(ImageGrab.grab(xdisplay=self._display).convert("RGB"))

    def _start(self, name, *arguments, stdout=subprocess.DEVNULL):
        command = [self._program(name), *arguments]
        process = subprocess.Popen(command, env=self._environment, stdout=stdout, stderr=subprocess.DEVNULL)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return process


@contextmanager
def desktop(program, folder):
    with ExitStack() as stack:
        yield Desktop(stack, program, folder)
