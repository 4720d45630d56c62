import threading

from zermelo.runtime.progress import Display


def test_work_can_report_while_its_answer_is_being_written(capsys):
    with Display() as display, display.aside():
        worker = threading.Thread(target=display.note, args=["compiling"], daemon=True)
        worker.start()
        worker.join(10)
        assert not worker.is_alive()
    assert capsys.readouterr().err == "Note: compiling\n"
