"""The help and the errors of usage in Chinese, which click would give in English."""

from itertools import pairwise
from typing import Final

import click

from statekeel.cli.options import DEFAULT_STORE

_HELP: Final = f"""\
用法：statekeel rectify [选项] 名称

  通过对话缩小出生时间的范围，并采用其中一个时间。名称由你来取，用来区分不同的人。

  可以随时离开，再次运行就能继续。

  例如：
    statekeel rectify 小林 --language zh

选项：
  --language [en|zh]  新对话的语言。默认是 en（英文），zh 是中文。
  --engine 引擎       计算引擎，写作“模块:属性”。默认是自带的 chart。
  --store 地址        存储的地址。默认是 $STATEKEEL_STORE，其次是 {DEFAULT_STORE}
  --json              不对话，只用一行 JSON 输出当前的内容。
  -h, --help          显示这段帮助并退出。"""


class Bilingual(click.Command):
    """Looks for `--language zh` before parsing, since help and bad usage both cut parsing short."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in word.lower().split("=", 1)]
        ctx.meta[__name__] = ("--language", "zh") in pairwise(words)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if not ctx.meta[__name__]:
                raise
            raise click.UsageError(f"{_cause(error)}。加上 --help 可以查看用法") from None

    def get_help(self, ctx: click.Context) -> str:
        return _HELP if ctx.meta.get(__name__) else super().get_help(ctx)


def _cause(error: click.UsageError) -> str:
    match error:
        case click.MissingParameter():
            return "请给这次校正取一个名称"
        case click.NoSuchOption():
            return f"没有 {error.option_name} 这个选项"
        case click.BadOptionUsage():
            return f"选项 {error.option_name} 缺少值，或者不该带值"
        case click.BadParameter():
            return "语言只能是 en 或 zh"
    return "只能有一个名称；名称里有空格时，请加上引号"
